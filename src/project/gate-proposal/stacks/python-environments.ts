// The environments that a Python gate can run in: uv's, Poetry's, the person's, the system's or a new one.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { join as joinWords } from 'shlex';
import { findExecutable } from '../../../base/executables.ts';
import { runProgram } from '../../../base/run-program.ts';
import { isInstalled, type SearchPlace, selfIgnoring, withoutNewLock } from './component.ts';
import type { PythonProject } from './python-project.ts';

/** The gate's own environment. It is not named `.venv`, so it can never be the person's environment. */
const GATE_VENV = '.gate-venv';

interface PythonEnvironment {
  prepare: string[];
  setup?: string[];
  /** The words before each tool. */
  prefix: string[];
  python: string;
  /** A test command that replaces the project's runner. */
  tests?: string;
  has(tool: string): boolean;
}

/** Where a project's tests could run, best first. Only an environment inside the worktree is ever changed. */
export function environmentsOf(place: SearchPlace, project: PythonProject): PythonEnvironment[] {
  const { repo, dir, ci } = place;
  const toml = repo.read(dir, 'pyproject.toml');
  const isLocked = (lock: string, at = dir) => repo.hasLock(at, lock, 'pyproject.toml');
  if (isLocked('uv.lock') || (project.isMember && isLocked('uv.lock', '.'))) return [uv(place, project, true)];
  if (isLocked('poetry.lock') || toml.includes('[tool.poetry')) return [poetry(place, project)];
  if (toml.includes('[project]') && /^uv (sync|run)/m.test(ci) && isInstalled('uv', place.env))
    return [uv(place, project, false)];
  const existing = personalVenv(place, project) ?? systemPython(place, project);
  return [...(existing ? [existing] : []), newVenv(place, project)];
}

function uv(place: SearchPlace, project: PythonProject, isLocked: boolean): PythonEnvironment {
  const { repo, dir, ci } = place;
  const extras = ci.includes('--all-extras') ? ['--all-extras'] : project.extras.flatMap((name) => ['--extra', name]);
  const groups = project.groups.filter((name) => name !== 'dev').flatMap((name) => ['--group', name]);
  const isWorkspace = project.isMember || repo.read(dir, 'pyproject.toml').includes('[tool.uv.workspace]');
  const members = isWorkspace ? ['--all-packages'] : [];
  // If this variable is set, uv would change the environment that it names.
  const unset = place.env.UV_PROJECT_ENVIRONMENT ? ['unset UV_PROJECT_ENVIRONMENT'] : [];
  const setup = [...(isLocked ? [] : withoutNewLock(place, 'uv.lock', 'pyproject.toml')), ...unset];
  const sync = joinWords(['uv', 'sync', ...(isLocked ? ['--locked'] : []), ...members, ...extras, ...groups]);
  return {
    prepare: [[...setup, sync].join(' && '), ...withoutEggInfo(place, project)],
    setup,
    prefix: ['uv', 'run', ...(lacksPytest(project) ? ['--with', 'pytest'] : [])],
    python: 'python',
    has: (tool) => installs(project, tool),
  };
}

function poetry(place: SearchPlace, project: PythonProject): PythonEnvironment {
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
    has: (tool) => installs(project, tool),
  };
}

/** The person's active environment, or the venv of the main checkout. Only its files are looked at; nothing is run. */
function personalVenv({ repo, env }: SearchPlace, project: PythonProject): PythonEnvironment | undefined {
  const local = ['.venv', 'venv']
    .filter((name) => !repo.isTracked(name, 'pyvenv.cfg'))
    .map((name) => join(repo.root, name));
  const provides = (folder: string, tool: string) =>
    existsSync(join(folder, 'bin', tool === 'unittest' ? 'python' : tool));
  const folder = [env.VIRTUAL_ENV, env.CONDA_PREFIX, ...local].find(
    (each) => each && provides(each, programOf(project)),
  );
  return folder ? { prepare: [], prefix: [], python: 'python', has: (tool) => provides(folder, tool) } : undefined;
}

function systemPython({ repo, dir, env }: SearchPlace, project: PythonProject): PythonEnvironment | undefined {
  const python = findExecutable('python3', env, '/');
  const module = programOf(project).replace('-admin', '');
  // Run in `/`, because in the repository Python would import the repository's files first.
  if (!python || !runProgram(python, ['-c', `import ${module}`], { cwd: '/', env, timeout: 10_000 }).ok)
    return undefined;
  return {
    prepare: [],
    setup: repo.below(posix.join(dir, 'src')).some((path) => path.endsWith('.py')) ? ['export PYTHONPATH=src'] : [],
    prefix: [],
    python: 'python3',
    has: (tool) => isRunner(project, tool) || (project.dependsOn(tool) && isInstalled(tool, env)),
  };
}

function newVenv(place: SearchPlace, project: PythonProject): PythonEnvironment {
  const { automation, extras, groups, requirements } = project;
  const automator = automation?.split(' ')[0];
  const wanted = automator
    ? [automator]
    : [
        ...(project.isPackage ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'] : []),
        ...groups.flatMap((name) => ['--group', name]),
        ...requirements.flatMap((path) => ['-r', path]),
        ...(lacksPytest(project) ? ['pytest'] : []),
      ];
  const install = (args: string[]) =>
    joinWords([`${GATE_VENV}/bin/python`, '-m', 'pip', 'install', '--quiet', ...args]);
  return {
    prepare: [
      `python3 -m venv ${GATE_VENV} && echo '*' > ${GATE_VENV}/.gitignore`,
      // pip has --group from version 25.1.
      ...(wanted.includes('--group') ? [install(['pip>=25.1'])] : []),
      ...(wanted.length > 0 ? [install(wanted)] : []),
      ...(automator ? selfIgnoring(place, `.${automator}`) : withoutEggInfo(place, project)),
    ],
    setup: [`. ${GATE_VENV}/bin/activate`],
    prefix: [],
    python: 'python',
    tests: automation,
    has: (tool) => (automator ? tool === automator : installs(project, tool)),
  };
}

/** setuptools, the default build backend, writes `*.egg-info` among the sources. The install works without it. */
function withoutEggInfo({ repo, dir }: SearchPlace, { isPackage }: PythonProject): string[] {
  const isSetuptools = !/^build-backend *= *["'](?!setuptools)/m.test(repo.read(dir, 'pyproject.toml'));
  return isPackage && isSetuptools && !repo.ignores(dir, 'a.egg-info/') ? ["git clean -fdq '*.egg-info/*'"] : [];
}

const isRunner = ({ runner }: PythonProject, tool: string) => tool === 'unittest' || tool === runner;
const installs = (project: PythonProject, tool: string) => isRunner(project, tool) || project.dependsOn(tool);
const lacksPytest = ({ runner, dependsOn }: PythonProject) => runner === 'pytest' && !dependsOn('pytest');

/** What an environment must have to run the tests. */
function programOf({ runner }: PythonProject): string {
  return runner.startsWith('manage.py') ? 'django-admin' : runner.split(' ')[0]!;
}
