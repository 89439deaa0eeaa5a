import { git } from '../git.ts';
import { filesOf, matchesEntry, requireFiles } from './scope.ts';
import { listTasks, type Task } from './task.ts';

export interface Collision {
  branch: string;
  commit: string;
  subject: string;
  path: string;
}

/** Commits on other live branches that HEAD lacks and that touch the task's files. Two calls of git, however many branches. */
export function collisionsOf(task: Task, cwd: string): Collision[] {
  requireFiles(task);
  const finished = listTasks(task).tasks.filter(
    ({ record }) => record.merged || (record.status === 'done' && record.revision === 0),
  );
  const passedOver = new Set([task, ...finished].map(({ terms }) => terms.branch));
  const refs = git(cwd, ['for-each-ref', '--format=%(objectname) %(refname:lstrip=2)', 'refs/heads'])
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' ') as [string, string]);
  const tips = refs.filter(([, branch]) => !passedOver.has(branch));
  if (tips.length === 0) return [];

  const input = `${tips.map(([tip]) => tip).join('\n')}\n^HEAD\n`;
  const log = git(
    cwd,
    ['log', '--stdin', '-z', '--name-only', '--no-renames', '--no-show-signature', '--format=%x01%H %P%x00%h%x00%s'],
    { input },
  );
  const commits = new Map(
    log
      .split('\x01')
      .slice(1)
      .map((entry) => {
        const [hashes = '', commit = '', subject = '', ...paths] = entry.split('\0');
        const [hash = '', ...parents] = hashes.split(' ');
        const hits = paths
          .map((path) => path.replace(/^\n/, ''))
          .filter((path) => path && filesOf(task).some((entry) => matchesEntry(entry, path)));
        return [hash, { parents, commit, subject, hits }];
      }),
  );
  return tips.flatMap(([tip, branch]) => {
    const reached = new Set([tip]);
    for (const hash of reached) for (const parent of commits.get(hash)?.parents ?? []) reached.add(parent);
    return [...reached]
      .flatMap((hash) => commits.get(hash) ?? [])
      .flatMap(({ commit, subject, hits }) => hits.map((path) => ({ branch, commit, subject, path })));
  });
}
