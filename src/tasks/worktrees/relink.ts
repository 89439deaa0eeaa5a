// Mends the links between a repository and its worktrees after the project has been moved.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { replaceFile } from '../../base/files.ts';
import { gitDirNamedIn, linkedCheckouts } from '../../project/checkouts.ts';
import type { Repository } from '../task.ts';

/**
 * A worktree and its repository hold each other's absolute path, which moving the project breaks. `git worktree repair`
 * would mend that too, but in a copy of a project it also takes the worktrees away from the original.
 */
export function relinkWorktrees({ project, config }: Repository): void {
  for (const { dir, gitDir } of linkedCheckouts(dirname(project.stateDir))) {
    const known = join(dir, '.git');
    // The worktree is still at its old path, or was moved together with the project.
    const link = existsSync(known) ? known : resolve(project.root, config.worktreeDir, basename(dir), '.git');
    const target = gitDirNamedIn(link);
    if (!target || existsSync(target) || basename(target) !== basename(gitDir)) continue;
    replaceFile(join(gitDir, 'gitdir'), `${link}\n`);
    replaceFile(link, `gitdir: ${gitDir}\n`);
  }
}
