// Finds the commits on other live branches that HEAD lacks and that touch a task's files.
import { branchesOf, git } from '../../base/git.ts';
import { matchesEntry } from '../../base/glob.ts';
import { filesOf, requireFiles } from '../gate/scope.ts';
import { countsAsMerged } from '../schedule.ts';
import { listTasks, type Task } from '../task.ts';

export interface Collision {
  branch: string;
  commit: string;
  subject: string;
  path: string;
}

/** Takes one call of git, however many branches there are. */
export function collisionsOf(task: Task, cwd: string): Collision[] {
  requireFiles(task);
  const finished = listTasks(task).tasks.filter(countsAsMerged);
  const passedOver = new Set([task, ...finished].map(({ terms }) => terms.branch));
  const branches = [...branchesOf(task.project.root)].filter((branch) => !passedOver.has(branch)).sort();
  const input = `${branches.map((branch) => `refs/heads/${branch}\n`).join('')}^HEAD\n`;
  const flags = ['--no-renames', '--no-show-signature', '--decorate=short', '--decorate-refs=refs/heads/'];
  const format = '--format=%x01%H %P%x00%h%x00%D%x00%s';
  const log = git(cwd, ['log', '--stdin', '-z', '--name-only', ...flags, format], { input });
  const files = filesOf(task);
  const tips = new Map<string, string>();
  const commits = new Map<string, { parents: string[]; hits: Omit<Collision, 'branch'>[] }>();
  for (const entry of log.split('\x01').slice(1)) {
    const [hashes = '', commit = '', names = '', subject = '', ...paths] = entry.split('\0');
    const [hash = '', ...parents] = hashes.split(' ');
    const touched = paths
      .map((path) => path.replace(/^\n/, ''))
      .filter((path) => path && files.some((each) => matchesEntry(each, path)));
    commits.set(hash, { parents, hits: touched.map((path) => ({ commit, subject, path })) });
    for (const name of names.split(', ')) tips.set(name, hash);
  }
  return branches.flatMap((branch) => {
    const reached = new Set([tips.get(branch) ?? '']);
    for (const hash of reached) for (const parent of commits.get(hash)?.parents ?? []) reached.add(parent);
    return [...reached].flatMap((hash) => commits.get(hash)?.hits ?? []).map((hit) => ({ branch, ...hit }));
  });
}
