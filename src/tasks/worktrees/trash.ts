import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { namesIn } from '../../base/files.ts';
import type { Project } from '../../project/project.ts';
import { ignoredEntries } from './ignored.ts';

/**
 * Deletes the ignored folders of a worktree that is about to go, without the wait: the thousands of files of an install
 * take many seconds on a busy disk. A folder that cannot be moved, as on another disk, is left for git to delete.
 */
export function discardIgnoredFolders({ stateDir }: Project, dir: string): void {
  const trash = join(stateDir, 'trash');
  attempt(() => {
    for (const folder of ignoredEntries(dir).filter((entry) => entry.endsWith('/'))) {
      mkdirSync(trash, { recursive: true, mode: 0o700 });
      renameSync(join(dir, folder), join(trash, randomUUID()));
    }
  });
  // Also what an interrupted deletion has left.
  const names = namesIn(trash);
  if (names.length === 0) return;
  spawn('rm', ['-rf', '--', ...names], { cwd: trash, detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}
