import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { namesIn, readText, replaceFile } from '../files.ts';
import type { Checkout } from '../git.ts';
import type { Repository } from './task.ts';

/**
 * A worktree and its repository hold each other's absolute path, which moving the project breaks. `git worktree repair`
 * would mend that too, but in a copy of a project it also takes the worktrees away from the original.
 */
export function relinkWorktrees({ project, config }: Repository): void {
  const linked = join(dirname(project.stateDir), 'worktrees');
  for (const name of namesIn(linked)) {
    const gitDir = join(linked, name);
    const pointer = readText(join(gitDir, 'gitdir'))?.trim();
    if (!pointer) continue;
    const known = resolve(gitDir, pointer);
    // It has stayed where it was, or has moved along.
    const link = existsSync(known)
      ? known
      : resolve(project.root, config.worktreeDir, basename(dirname(known)), '.git');
    const target = gitDirNamedIn(link);
    if (!target || existsSync(target) || basename(target) !== name) continue;
    replaceFile(join(gitDir, 'gitdir'), `${link}\n`);
    replaceFile(link, `gitdir: ${gitDir}\n`);
  }
}

/** A copy of a project still lists the original's worktrees. */
export function belongsElsewhere({ dir, gitDir }: Checkout): boolean {
  const target = gitDirNamedIn(join(dir, '.git')) ?? gitDir;
  return target !== gitDir && existsSync(target) && realpathSync(target) !== realpathSync(gitDir);
}

/** Where a worktree's `.git` file leads. */
function gitDirNamedIn(link: string): string | undefined {
  if (!statSync(link, { throwIfNoEntry: false })?.isFile()) return undefined;
  const target = /^gitdir: (.+)/.exec(readText(link) ?? '')?.[1];
  return target && resolve(dirname(link), target);
}
