import { constants, cpSync, existsSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { readText } from '../../base/files.ts';
import { commitOf, git, gitPaths, tryGit } from '../../base/git.ts';
import { FOR_HOOKS } from '../../base/git-async.ts';
import { isAmongFiles, resolveLinks } from '../../base/inside.ts';
import { withLock } from '../../base/lock.ts';
import { branchIn, type Checkout, checkoutOf, checkoutsOf } from '../../project/checkouts.ts';
import type { Project } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Repository } from '../task.ts';
import { requireAcceptedPlace } from '../trust.ts';
import { type Base, freshen, tipOf } from './base.ts';
import { markFork } from './fork-point.ts';
import { copyLocalSettings } from './local-settings.ts';

const INCLUDE_FILE = '.worktreeinclude';
/** In a worktree's own git folder, so that its task is known on a detached HEAD too. */
const TASK_MARK = 'crew-task';
export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];
/** A new worktree would be as sparse as the main checkout, and a gate there would miss tests. */
export const NOT_SPARSE = ['-c', 'core.sparseCheckout=false'];

export function worktreePath({ project, config }: Repository, label: string): string {
  // git names a worktree by its real path, and on macOS even /tmp is a link.
  return join(
    resolveLinks(resolve(project.root, config.worktreeDir)),
    `${(config.project || basename(project.root)).replaceAll('/', '-')}-${label}`,
  );
}

/** Where merges are tried. It is removed by force, so the dot keeps it apart from the worktree of any member or task. */
export function scratchPath(repository: Repository): string {
  requireAcceptedPlace(repository);
  return worktreePath(repository, '').replace(/-$/, '.landing');
}

/** git cannot add one worktree while another comes or goes. */
export function withWorktrees<T>(project: Project, work: () => T | Promise<T>): Promise<T> {
  return withLock(project.stateDir, 'worktrees', work);
}

/** The checkout of a branch, cut from the base if need be, with the ignored files that it needs to run. */
export function cutWorktree(
  repository: Repository,
  path: string,
  branch: string,
  base: Base,
  taskId?: string,
): Promise<string> {
  const { project } = repository;
  if (!checkoutOf(project, branch)) {
    requireAcceptedPlace(repository);
    freshen(project.root, base);
  }
  return withWorktrees(project, () => {
    const { root } = project;
    if (branch.startsWith('-') || !tryGit(root, ['check-ref-format', `refs/heads/${branch}`]).ok)
      throw new CrewError(`"${branch}" cannot be the name of a branch.`);
    let checkout = checkoutOf(project, branch);
    if (!checkout) {
      const start = tipOf(root, base);
      if (!start)
        throw new CrewError(`The base branch ${base.base} does not exist, or has no commit. Mend baseBranch.`);
      if (existsSync(path))
        throw new CrewError(
          `${path} is in the way of the worktree for ${branch}. Move it, or check that branch out there.`,
          'failed',
        );
      const isNew = !commitOf(root, `refs/heads/${branch}`);
      if (isNew) markFork(root, branch, start);
      const what = isNew ? ['-b', branch, path, start] : [path, branch];
      // --force takes over the entry of a worktree whose folder was deleted.
      git(root, [...NOT_SPARSE, 'worktree', 'add', '--force', '--quiet', ...what], { env: FOR_HOOKS });
      checkout = checkoutOf(project, branch)!;
    }
    if (checkout.dir !== root) copyIncluded(project, checkout.dir);
    copyLocalSettings(project, checkout);
    if (taskId && checkout.dir !== root) writeFileSync(join(checkout.gitDir, TASK_MARK), taskId);
    return checkout.dir;
  });
}

/** Those that `summon --worktree` has cut, and that have not become tasks. */
export function memberWorktrees(repository: Repository): (Checkout & { branch: string })[] {
  const { branchPrefix } = repository.config;
  const stem = basename(worktreePath(repository, ''));
  return checkoutsOf(repository.project).flatMap((checkout) => {
    const branch = branchPrefix + basename(checkout.dir).slice(stem.length);
    const isOurs =
      basename(checkout.dir).startsWith(stem) && branchIn(checkout.gitDir) === branch && !markedTask(checkout);
    return isOurs ? { ...checkout, branch } : [];
  });
}

export function markedTask({ gitDir }: Checkout): string | undefined {
  return readText(join(gitDir, TASK_MARK));
}

/** The files that are both ignored and named in `.worktreeinclude`, such as `.env`. */
export function includedFiles({ root }: Project): string[] {
  if (!existsSync(join(root, INCLUDE_FILE))) return [];
  const named = gitPaths(root, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`]);
  const { out } = tryGit(root, ['check-ignore', '-z', '--stdin'], {
    input: named.join('\0'),
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  return out.split('\0').filter((found) => found && !found.endsWith('/'));
}

export function copyIncluded(project: Project, dir: string): void {
  const { root } = project;
  for (const path of includedFiles(project)) {
    // The branch may have a link where the main checkout has a folder.
    if (!isAmongFiles(resolveLinks(join(dir, path)), dir)) continue;
    cpSync(join(root, path), join(dir, path), {
      force: false,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
}

export async function freePort(taken: (number | undefined)[] = []): Promise<number> {
  const server = process.getBuiltinModule('node:net').createServer();
  await new Promise<void>((done, fail) => server.on('error', fail).listen(0, '127.0.0.1', done));
  const { port } = server.address() as { port: number };
  await new Promise((done) => server.close(done));
  return taken.includes(port) ? freePort(taken) : port;
}
