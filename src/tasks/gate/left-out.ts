// Finds new files in a task's scope that git ignores. They look like part of the work, but would not be merged.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../../project/checkouts.ts';
import { summarize } from '../../protocol/text.ts';
import type { Task } from '../task.ts';
import { filesIn, ignoredEntries, isCopy } from '../worktrees/ignored.ts';
import { madeFilesOf } from '../worktrees/made-files.ts';
import { filesOf, isInScope } from './scope.ts';

/** Generated files. They are saved like other ignored files, but the worker is not asked about them. */
const CACHES =
  /(^|\/)(node_modules|__pycache__|[^/]+\.egg-info|\.[^/]+)\/$|\.(pyc|log|tsbuildinfo|o|class)$|(^|\/)\.(DS_Store|coverage|eslintcache)$/;
const CACHE_MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg'];
const MAX_NAMED = 100;

export function leftOutOf(task: Task, checkout: Checkout): string[] {
  const { dir } = checkout;
  const { root } = task.project;
  const howMade = madeFilesOf(checkout);
  const isOutput = (entry: string) =>
    CACHES.test(entry) || CACHE_MARKS.some((mark) => existsSync(join(dir, entry, mark)));
  const isNamed = (entry: string) => filesOf(task).some((own) => own.startsWith(entry));
  return ignoredEntries(dir)
    .filter((entry) => isNamed(entry) || !isOutput(entry))
    .flatMap((entry) => filesIn(dir, entry))
    .filter((path) => isInScope(task, path) && !task.terms.bookkeeping.includes(path) && !howMade(path))
    .filter((path) =>
      filesOf(task).includes(path) ? !isCopy(join(dir, path), join(root, path)) : !existsSync(join(root, path)),
    )
    .slice(0, MAX_NAMED);
}

export function describeLeftOut(paths: string[]): string {
  return `git ignores ${summarize(paths)}, which will not land. Whatever belongs to the work needs git add --force, or a change to .gitignore.`;
}
