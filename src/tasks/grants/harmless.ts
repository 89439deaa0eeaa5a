// Whether a task may have more files without the person.
import { statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { spawnGit } from '../../base/git.ts';
import { isGlob, matchesEntry } from '../../base/glob.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { findCheckout } from '../../project/project.ts';
import { filesOf, shareFiles, worktreeOf } from '../gate/scope.ts';
import { isLive, isNamed } from '../schedule.ts';
import { listTasks, type Task } from '../task.ts';
import { protectionIn } from './protected-files.ts';

/** By path, why it is not harmless, in words that follow the path. Paths are normalised, from the worktree's top. */
export function objectionsTo(task: Task, paths: string[]): Map<string, string> {
  const dir = resolveLinks(worktreeOf(task));
  const objections = new Map<string, string>();
  const open = () => paths.filter((path) => !objections.has(path));
  const check = (objectionTo: (path: string) => string | undefined) => {
    for (const path of open()) {
      const objection = objectionTo(path);
      if (objection) objections.set(path, objection);
    }
  };
  check((path) => whyNoPlainFile(dir, path));
  const protectionOf = protectionIn(task, dir, open());
  check((path) => protectionOf(path)?.replace(/^/, 'is '));
  const rivals = rivalsOf(task);
  check((path) => rivals.find((other) => hasFile(other, path))?.id.replace(/^/, 'belongs to task '));
  // The worker may have changed .gitignore, so the main checkout's rules count as well.
  for (const checkout of new Set([dir, task.project.root])) check(ignoredIn(checkout, open()));
  return objections;
}

function whyNoPlainFile(dir: string, path: string): string | undefined {
  if (isAbsolute(path) || isWithin(path, '..')) return 'is outside the worktree';
  if (isGlob(path)) return 'is a pattern';
  const absolute = join(dir, path);
  if (path.endsWith('/') || attempt(() => statSync(absolute).isDirectory())) return 'is a folder';
  if (resolveLinks(absolute) !== absolute) return 'is a link, or behind one';
  return findCheckout(absolute)?.dir === dir ? undefined : 'is in another repository';
}

/** An approved task may start at any moment, unless it waits for this one anyway. */
function rivalsOf(task: Task): Task[] {
  const waitsForIt = (other: Task) => shareFiles(task, other) || other.terms.after.some((name) => isNamed(task, name));
  const mayStart = (other: Task) => other.record.approved && other.record.status === 'approved' && !waitsForIt(other);
  return listTasks(task).tasks.filter((other) => other.id !== task.id && (isLive(other) || mayStart(other)));
}

/** On macOS, names that differ only in letter case or in how an accent is written are one file. */
const folded = (path: string) => path.normalize().toLowerCase();

function hasFile(task: Task, path: string): boolean {
  return filesOf(task).some((entry) => matchesEntry(entry, path) || matchesEntry(folded(entry), folded(path)));
}

function ignoredIn(dir: string, paths: string[]): (path: string) => string | undefined {
  // check-ignore refuses literal pathspecs. After `./`, a leading colon is no magic either.
  const options = { input: paths.map((path) => `./${path}\0`).join(''), env: { GIT_LITERAL_PATHSPECS: undefined } };
  const { status, stdout } = spawnGit(dir, ['-c', 'core.ignoreCase=true', 'check-ignore', '--stdin', '-z'], options);
  if (status !== 0 && status !== 1) return () => 'may be ignored: git could not tell';
  const ignored = new Set(stdout.split('\0'));
  return (path) => (ignored.has(`./${path}`) ? 'is ignored by git' : undefined);
}
