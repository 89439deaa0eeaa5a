import { constants, cpSync, existsSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { CrewError } from '../../protocol/errors.ts';
import { requireAcceptedPlace } from '../config/acceptance.ts';
import { readText } from '../files.ts';
import { branchIn, type Checkout, checkoutOf, checkoutsOf, commitOf, git, gitPaths, tryGit } from '../git.ts';
import { inTurn } from '../lock.ts';
import { isAmongFiles, resolveLinks } from '../ownership.ts';
import type { Project } from '../project.ts';
import { type Base, freshen, tipOf } from './base.ts';
import type { Repository } from './task.ts';

const INCLUDE_FILE = '.worktreeinclude';
/** In a worktree's own git folder, so that its task is known on a detached HEAD too. */
const TASK_MARK = 'crew-task';
/** For commits that crew makes where the person has no identity. */
const IDENTITY = {
  GIT_AUTHOR_NAME: 'crew',
  GIT_AUTHOR_EMAIL: 'crew@localhost',
  GIT_COMMITTER_NAME: 'crew',
  GIT_COMMITTER_EMAIL: 'crew@localhost',
};
export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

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
export function withWorktrees<T>(project: Project, work: () => T): Promise<T> {
  return inTurn(project.stateDir, 'worktrees', work);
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
      // --force takes over the entry of a worktree whose folder was deleted.
      git(root, [
        'worktree',
        'add',
        '--force',
        '--quiet',
        ...(commitOf(root, `refs/heads/${branch}`) ? [path, branch] : ['-b', branch, path, start]),
      ]);
      checkout = checkoutOf(project, branch)!;
    }
    if (checkout.dir !== root) copyIncluded(project, checkout.dir);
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

/** Copies the files that are both ignored and named in `.worktreeinclude`, such as `.env`. */
export function copyIncluded({ root }: Project, dir: string): void {
  if (!existsSync(join(root, INCLUDE_FILE))) return;
  const named = gitPaths(root, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`]);
  const { out } = tryGit(root, ['check-ignore', '-z', '--stdin'], {
    input: named.join('\0'),
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  for (const path of out.split('\0').filter((found) => found && !found.endsWith('/'))) {
    // The branch may have a link where the main checkout has a folder.
    if (!isAmongFiles(resolveLinks(join(dir, path)), dir)) continue;
    cpSync(join(root, path), join(dir, path), {
      force: false,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
}

/** The environment for a commit: the person's identity, if they have one. */
export function committer(dir: string): Record<string, string> {
  return tryGit(dir, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT']).ok ? {} : IDENTITY;
}

export async function freePort(taken: (number | undefined)[] = []): Promise<number> {
  const server = process.getBuiltinModule('node:net').createServer();
  await new Promise<void>((done, fail) => server.on('error', fail).listen(0, '127.0.0.1', done));
  const { port } = server.address() as { port: number };
  await new Promise((done) => server.close(done));
  return taken.includes(port) ? freePort(taken) : port;
}
