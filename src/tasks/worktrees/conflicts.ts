// Finds the live branches that would conflict with each other.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { git, treeChanges, tryGit } from '../../base/git.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import type { Conflict, TaskInfo } from '../../protocol/tasks.ts';
import { oneLine, summarize } from '../../protocol/text.ts';
import { committer } from '../commits/commit.ts';
import { shareFiles } from '../gate/scope.ts';
import { isLive } from '../schedule.ts';
import { isBookkeeping, type Repository, type Task } from '../task.ts';
import { baseOf, forkPoint } from './base.ts';
import { treeOf } from './remove.ts';
import { memberWorktrees } from './worktree.ts';

/** The pairs of live branches that may touch the same file. This runs no git, so the server can call it. */
export function overlappingBranches(repository: Repository, tasks: Task[]): [string, string][] {
  const live = tasks.filter(isLive);
  const sides = [
    ...live.map((task) => ({ branch: task.terms.branch, task })),
    ...memberWorktrees(repository).map(({ branch }) => ({ branch, task: undefined })),
  ];
  // A task can merge only changes to its own files. A member with no task may change anything.
  return sides.flatMap((a, index) =>
    sides
      .slice(index + 1)
      .filter((b) => a.branch !== b.branch && (!a.task || !b.task || shareFiles(a.task, b.task)))
      .map((b): [string, string] => [a.branch, b.branch]),
  );
}

/** The pairs of live branches that would conflict, counting uncommitted work in their worktrees. */
export function conflictsAmong(repository: Repository, tasks: Task[]): Conflict[] {
  const { project, config } = repository;
  const rivals = overlappingBranches(repository, tasks);
  if (rivals.length === 0) return [];
  // What git writes for these trials would otherwise pile up in the repository.
  const objects = mkdtempSync(join(tmpdir(), 'crew-trial-'));
  const env = {
    ...committer(project.root),
    GIT_OBJECT_DIRECTORY: objects,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(dirname(project.stateDir), 'objects')),
  };
  try {
    const sides = new Map([...new Set(rivals.flat())].map((branch) => [branch, sideOf(repository, branch, env)]));
    return rivals.flatMap((branches) => {
      const [a, b] = branches.map((branch) => sides.get(branch));
      if (!a || !b || !(mayCollide(a, b) || mayCollide(b, a))) return [];
      const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', a.commit, b.commit];
      const merge = tryGit(project.root, args, { env });
      // Before 2.38 git cannot try a merge without a checkout, and prints nothing here. Then any shared file counts.
      const named = merge.out ? merge.out.split('\0').slice(1) : a.changed.filter((path) => b.changed.includes(path));
      const paths = [...new Set(named.map((path) => path.replace(/~[\da-f]{40,}$/, '')))].filter(
        (path) => path && !isBookkeeping(config, path),
      );
      return paths.length > 0 ? { branches, paths } : [];
    });
  } finally {
    rmSync(objects, { recursive: true, force: true });
  }
}

export function withWarnings(infos: TaskInfo[], conflicts: Conflict[]): TaskInfo[] {
  if (conflicts.length === 0) return infos;
  return infos.map((info) => {
    const own = conflicts.filter(({ branches }) => !info.merged && branches.includes(info.branch));
    const rivals = own.map(
      ({ branches, paths }) => `${branches.find((branch) => branch !== info.branch)} in ${summarize(paths)}`,
    );
    return own.length > 0 ? { ...info, warning: oneLine(`would conflict with ${rivals.join('; ')}`) } : info;
  });
}

interface Side {
  commit: string;
  changed: string[];
  /** The changed files, and the folders that they are in. */
  places: Set<string>;
  /** A file that is gone may have been renamed, with its folder. */
  hasRemovals: boolean;
}

const mayCollide = (a: Side, b: Side) =>
  b.changed.length > 0 && (a.hasRemovals || a.changed.some((path) => b.places.has(path)));

function sideOf({ project, config }: Repository, branch: string, env: Record<string, string>): Side | undefined {
  const { root } = project;
  const ref = `refs/heads/${branch}`;
  try {
    const checkout = checkoutOf(project, branch);
    const commit = checkout
      ? git(root, ['commit-tree', '-p', ref, '-m', 'As it stands', treeOf(checkout, env).tree], { env })
      : ref;
    const fork = forkPoint({ terms: { ...baseOf(config), branch } }, root, ref);
    const changes = treeChanges(root, [fork, commit], { env });
    const changed = changes.map(({ path }) => path).filter((path) => !isBookkeeping(config, path));
    const places = changed.flatMap((path) => path.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/')));
    return { commit, changed, places: new Set(places), hasRemovals: changes.some(({ status }) => status === 'D') };
  } catch {
    // The worktree is being removed, or a sandbox forbids writing to git. A missing warning must not fail the board.
    return undefined;
  }
}
