// A task's diff, unaffected by the person's git settings.

import { commitOf, isAncestor, spawnGit, tryGit } from '../../base/git.ts';
import { gitFailure } from '../../base/git-async.ts';
import { DIFF_LIMITS, type DiffSize } from '../../protocol/diff.ts';
import { CrewError, codeOf } from '../../protocol/errors.ts';
import { formatBytes } from '../../protocol/limits.ts';
import type { Task } from '../task.ts';
import { forkPoint } from '../worktrees/base.ts';

/** Fixes the few settings that affect even git's plumbing commands. */
const SETTINGS = [
  'core.quotePath=false',
  'core.attributesFile=/dev/null',
  'diff.suppressBlankEmpty=false',
  'diff.renameLimit=1000',
  'merge.conflictStyle=merge',
].flatMap((setting) => ['-c', setting]);

const HUGE_FILE_BYTES = 16 * 1024 * 1024;

export interface Range {
  from: string;
  head: string;
}

export const headOf = ({ project, record, terms }: Task): string | undefined =>
  record.merged ?? commitOf(project.root, `refs/heads/${terms.branch}`);

/** All of a task's committed work. Undefined before it has a branch. */
export function rangeOf(task: Task): Range | undefined {
  const { merged, pull, pushed } = task.record;
  // The server may have merged it as several commits.
  if (merged && pull && pushed) return { from: pushed.from, head: pushed.commit };
  const head = headOf(task);
  if (!head) return undefined;
  return { from: merged ? `${head}^` : forkPoint(task, task.project.root, head), head };
}

/**
 * The work since an earlier commit. If the branch has merged a newer base since, that base is merged into the earlier
 * commit too, so that only the worker's changes are left. Undefined when git cannot tell.
 */
export function rangeSince({ project: { root } }: Task, { from, head }: Range, earlier: string): Range | undefined {
  if (!commitOf(root, earlier)) return undefined;
  if (isAncestor(root, from, earlier)) return { from: earlier, head };
  // With conflicts, merge-tree fails but still prints a tree. Its markers then show how the worker resolved them.
  const [tree] = tryGit(root, [...SETTINGS, 'merge-tree', '--write-tree', earlier, from]).out.split('\n', 1);
  return tree ? { from: tree, head } : undefined;
}

/** As bytes, because decoding and encoding them would take longer than git does. */
export function patchOf(task: Task, range: Range, context = 3): Buffer {
  const { bytes, isCut } = diffTree(task, range, `--unified=${context}`, DIFF_LIMITS.bytes);
  let lines = 0;
  for (let at = bytes.indexOf(10); at >= 0 && lines <= DIFF_LIMITS.lines; at = bytes.indexOf(10, at + 1)) lines++;
  if (!isCut && lines <= DIFF_LIMITS.lines) return bytes;
  throw new CrewError(
    `The diff is over ${formatBytes(DIFF_LIMITS.bytes)} or ${DIFF_LIMITS.lines} lines. See: git diff ${range.from} ${range.head}`,
    'failed',
  );
}

/** The diff, or the beginning of a longer one. A huge file is only named, as a binary one is. */
export function patchUpTo(task: Task, range: Range, maxBytes: number, context = 3): { text: string; isCut: boolean } {
  const { bytes, isCut } = diffTree(task, range, `--unified=${context}`, maxBytes, HUGE_FILE_BYTES);
  return { text: bytes.toString('utf8', 0, maxBytes).replace(/\n$/, ''), isCut };
}

export function sizeOf(task: Task, range: Range): DiffSize {
  const rows = diffTree(task, range, '--numstat', DIFF_LIMITS.bytes).bytes.toString().split('\n').filter(Boolean);
  // A binary file has dashes.
  const sum = (column: number) => rows.reduce((total, row) => total + (Number(row.split('\t')[column]) || 0), 0);
  return { files: rows.length, added: sum(0), removed: sum(1) };
}

/** git is stopped as soon as it has printed too much. */
function diffTree({ project, terms }: Task, range: Range, format: string, maxBuffer: number, maxFileBytes?: number) {
  const paths = ['.', ...terms.bookkeeping.map((path) => `:(exclude,literal)${path}`)];
  const options = ['-r', format, '--find-renames', '--ignore-submodules=none'];
  const limit = maxFileBytes ? ['-c', `core.bigFileThreshold=${maxFileBytes}`] : [];
  const args = [...SETTINGS, ...limit, 'diff-tree', ...options, range.from, range.head, '--', ...paths];
  const env = { GIT_LITERAL_PATHSPECS: '0' };
  const { bytes, stderr, status, error } = spawnGit(project.root, args, { env, maxBuffer });
  const isCut = codeOf(error) === 'ENOBUFS';
  if (status === 0 || isCut) return { bytes, isCut };
  throw gitFailure(project.root, args, error?.message ?? stderr.trim());
}
