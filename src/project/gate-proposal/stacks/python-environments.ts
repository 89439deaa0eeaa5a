import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { join as joinWords } from 'shlex';
import { findExecutable } from '../../../base/executables.ts';
import { runProgram } from '../../../base/run-program.ts';
import { isInstalled, type Place, selfIgnoring, withoutNewLock } from './component.ts';
import type { PythonProject } from './python-project.ts';

/** Not `.venv`, so that it can never be the person's own. */
const OWN = '.gate-venv';

export interface PythonEnvironment {
  prepare: string[];
  setup?: string[];
  /** The words before each tool. */
  prefix: string[];
  python: string;
  /** In place of the project's runner. */
  tests?: string;
  has(tool: string): boolean;
}

/** Where a project's tests could run, best first. Only an environment inside the worktree is ever changed. */
export function environmentsOf(place: Place, project: PythonProject): PythonEnvironment[] {
  const { checkout, dir, ci } = place;
  const toml = checkout.read(dir, 'pyproject.toml');
  const isLocked = (lock: string, at = dir) => checkout.hasLock(at, lock, 'pyproject.toml');
  if (isLocked('uv.lock') || (project.isMember && isLocked('uv.lock', '.'))) return [uv(place, project, true)];
  if (isLocked('poetry.lock') || toml.includes('[tool.poetry')) return [poetry(place, project)];
  if (toml.includes('[project]') && /^uv (sync|run)/m.test(ci) && isInstalled('uv', place.env))
    return [uv(place, project, false)];
  const existing = persons(place, project) ?? machines(place, project);
  return [...(existing ? [existing] : []), own(place, project)];
}

function uv(place: Place, project: PythonProject, isLocked: boolean): PythonEnvironment {
  const extras = place.ci.includes('--all-extras')
    ? ['--all-extras']
    : project.extras.flatMap((name) => ['--extra', name]);
  const groups = project.groups.filter((name) => name !== 'dev').flatMap((name) => ['--group', name]);
  const members =
    project.isMember || place.checkout.read(place.dir, 'pyproject.toml').includes('[tool.uv.workspace]')
      ? ['--all-packages']
      : [];
  // With this set, uv would change that environment.
  const unset = place.env.UV_PROJECT_ENVIRONMENT ? ['unset UV_PROJECT_ENVIRONMENT'] : [];
  const setup = [...(isLocked ? [] : withoutNewLock(place, 'uv.lock', 'pyproject.toml')), ...unset];
  const sync = joinWords(['uv', 'sync', ...(isLocked ? ['--locked'] : []), ...members, ...extras, ...groups]);
  return {
    prepare: [[...setup, sync].join(' && '), ...withoutEggInfo(place, project)],
    setup,
    prefix: ['uv', 'run', ...(project.runner === 'pytest' && !project.dependsOn('pytest') ? ['--with', 'pytest'] : [])],
    python: 'python',
    has: (tool) => isRunner(project, tool) || project.dependsOn(tool),
  };
}

function poetry(place: Place, project: PythonProject): PythonEnvironment {
  const extras = /^poetry (install|sync).*--all-extras/m.test(place.ci)
    ? ['--all-extras']
    : project.extras.flatMap((name) => ['--extras', name]);
  const groups = /^poetry (?:install|sync).*(--with[ =][\w,-]+)/m.exec(place.ci)?.[1]?.split(' ') ?? [];
  // Poetry installs into whichever environment is active.
  const inWorktree =
    'env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true';
  const install = `${inWorktree} ${joinWords(['poetry', 'install', ...extras, ...groups])}`;
  return {
    prepare: [
      [...withoutNewLock(place, 'poetry.lock', 'pyproject.toml'), install].join(' && '),
      ...selfIgnoring(place, '.venv'),
    ],
    setup: ['. .venv/bin/activate'],
    prefix: ['poetry', 'run'],
    python: 'python',
    has: (tool) => isRunner(project, tool) || project.dependsOn(tool),
  };
}

/** The active environment or the main checkout's, which the gate has on its PATH. Nothing in it is run to find out. */
function persons({ checkout, env }: Place, project: PythonProject): PythonEnvironment | undefined {
  const local = ['.venv', 'venv']
    .filter((name) => !checkout.isTracked(name, 'pyvenv.cfg'))
    .map((name) => join(checkout.root, name));
  const provides = (folder: string, tool: string) =>
    existsSync(join(folder, 'bin', tool === 'unittest' ? 'python' : tool));
  const folder = [env.VIRTUAL_ENV, env.CONDA_PREFIX, ...local].find(
    (each) => each && provides(each, programOf(project)),
  );
  return folder ? { prepare: [], prefix: [], python: 'python', has: (tool) => provides(folder, tool) } : undefined;
}

function machines({ checkout, dir, env }: Place, project: PythonProject): PythonEnvironment | undefined {
  const python = findExecutable('python3', env, '/');
  const module = programOf(project).replace('-admin', '');
  // Away from the repository, whose own files Python would import first.
  if (!python || !runProgram(python, ['-c', `import ${module}`], { cwd: '/', env, timeout: 10_000 }).ok)
    return undefined;
  return {
    prepare: [],
    setup: checkout.below(posix.join(dir, 'src')).some((path) => path.endsWith('.py')) ? ['export PYTHONPATH=src'] : [],
    prefix: [],
    python: 'python3',
    has: (tool) => isRunner(project, tool) || (project.dependsOn(tool) && isInstalled(tool, env)),
  };
}

function own(place: Place, project: PythonProject): PythonEnvironment {
  const { automation, extras, groups, requirements } = project;
  const automator = automation?.split(' ')[0];
  const wanted = automator
    ? [automator]
    : [
        ...(project.isPackage ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'] : []),
        ...groups.flatMap((name) => ['--group', name]),
        ...requirements.flatMap((path) => ['-r', path]),
        ...(project.runner === 'pytest' && !project.dependsOn('pytest') ? ['pytest'] : []),
      ];
  const install = (args: string[]) => joinWords([`${OWN}/bin/python`, '-m', 'pip', 'install', '--quiet', ...args]);
  return {
    prepare: [
      `python3 -m venv ${OWN} && echo '*' > ${OWN}/.gitignore`,
      // The first pip that has --group.
      ...(wanted.includes('--group') ? [install(['pip>=25.1'])] : []),
      ...(wanted.length > 0 ? [install(wanted)] : []),
      ...(automator ? selfIgnoring(place, `.${automator}`) : withoutEggInfo(place, project)),
    ],
    setup: [`. ${OWN}/bin/activate`],
    prefix: [],
    python: 'python',
    tests: automation,
    has: (tool) => (automator ? tool === automator : isRunner(project, tool) || project.dependsOn(tool)),
  };
}

/** setuptools, which is also the default, writes this folder among the sources. The install does not need it. */
function withoutEggInfo({ checkout, dir }: Place, { isPackage }: PythonProject): string[] {
  const isSetuptools = !/^build-backend *= *["'](?!setuptools)/m.test(checkout.read(dir, 'pyproject.toml'));
  return isPackage && isSetuptools && !checkout.ignores(dir, 'a.egg-info/') ? ["git clean -fdq '*.egg-info/*'"] : [];
}

function isRunner({ runner }: PythonProject, tool: string): boolean {
  return tool === 'unittest' || tool === runner;
}

/** What an environment must have to run the tests. */
function programOf({ runner }: PythonProject): string {
  return runner.startsWith('manage.py') ? 'django-admin' : runner.split(' ')[0]!;
}
