// The mark says which task a worktree is for. It is in the worktree's own git folder, so it works on a detached HEAD too.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../base/files.ts';
import type { Checkout } from '../../project/checkouts.ts';

const TASK_MARK = 'crew-task';

export function markTask({ gitDir }: Checkout, id: string): void {
  writeFileSync(join(gitDir, TASK_MARK), id);
}

export function markedTask({ gitDir }: Checkout): string | undefined {
  return readText(join(gitDir, TASK_MARK));
}
