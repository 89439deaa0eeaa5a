// What a Python project's files say, whichever environment it runs in.
import { posix } from 'node:path';
import { parseScript, unwrappedLineOf } from '../commands/shell.ts';
import { toolOf } from '../commands/tools.ts';
import { type SearchPlace, tableOf } from './component.ts';

const MANIFESTS = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'manage.py',
  'pytest.ini',
  'tox.ini',
  'noxfile.py',
  'requirements.txt',
];
const TEST_FILE = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/;
const FOR_TESTS =
  /(^|[^a-z])(tests?|testing|dev|develop|development|lint|linting|typing|types?|typecheck|mypy)([^a-z]|$)/i;
const TEST_FILES_READ = 20;

export type PythonProject = NonNullable<ReturnType<typeof readPythonProject>>;

export function readPythonProject(place: SearchPlace) {
  const { repo, dir, ci } = place;
  const files = repo.below(dir);
  const nested = files.filter((path) => path.endsWith('/pyproject.toml')).map((path) => `${posix.dirname(path)}/`);
  const toml = repo.read(dir, 'pyproject.toml');
  const isOwn = (path: string) => toml.includes('[tool.pytest') || !nested.some((folder) => path.startsWith(folder));
  const testFiles = files.filter((path) => TEST_FILE.test(path) && isOwn(path));
  const isLoose = dir === '.' && testFiles.some((path) => /^(tests?\/)?test_[^/]*$/.test(path));
  const manifest = MANIFESTS.find((name) => repo.has(dir, name)) ?? (isLoose ? testFiles[0] : undefined);
  if (!manifest || (testFiles.length === 0 && !toml.includes('[tool.pytest'))) return undefined;

  const setup = repo.read(dir, 'setup.py') + repo.read(dir, 'setup.cfg');
  const forTests = (table: Map<string, string>) =>
    [...table].filter(
      ([name, list]) => (FOR_TESTS.test(name) && !/doc/.test(name)) || /["']pytest(?![\w-])/.test(list),
    );
  const extras = forTests(new Map([...setupExtras(setup), ...tableOf(toml, 'project.optional-dependencies')]));
  const groups = forTests(tableOf(toml, 'dependency-groups'));
  const requirements = files.filter(
    (path) =>
      /^(requirements\/[\w-]+|(tests?\/)?[\w-]*requirements[\w-]*)\.txt$/.test(path) &&
      (/^requirements(\/base)?\.txt$/.test(path) || (FOR_TESTS.test(path) && !/doc|min/.test(path))),
  );
  const isMember = dir !== '.' && repo.read('.', 'pyproject.toml').includes('[tool.uv.workspace]');
  const listed = [
    tableOf(toml, 'project').get('dependencies'),
    ...[...extras, ...groups].map(([, list]) => list),
    ...requirements.map((path) => repo.read(dir, path)),
    ...['uv.lock', 'poetry.lock'].map((lock) => repo.read(dir, lock).match(/^name = .*/gm)),
    isMember && repo.read('.', 'uv.lock').match(/^name = .*/gm),
    toml.includes('[tool.poetry') && toml.match(/^[\w-]+ *=/gm),
    tableOf(toml, 'tool.uv').get('dev-dependencies'),
  ].join('\n');
  const dependsOn = (name: string) =>
    listed.split(/[^\w-]+/).some((word) => word === name || word.startsWith(`${name}-`));

  const testCode = testFiles.slice(0, TEST_FILES_READ).map((path) => repo.read(dir, path));
  const isPytest =
    dependsOn('pytest') ||
    /\bpytest\b/.test([toml, setup, ci, repo.read(dir, 'tox.ini'), ...testCode].join('\n')) ||
    files.some((path) => /^pytest\.ini$|(^|\/)conftest\.py$/.test(path)) ||
    !testCode.some((code) => /TestCase|unittest/.test(code));
  const isDjango = repo.has(dir, 'manage.py') && !dependsOn('pytest-django');
  const hasRuff = toml.includes('[tool.ruff') || files.some((path) => /^\.?ruff\.toml$/.test(path));
  return {
    manifest,
    /** The program that runs the tests, with its arguments. */
    runner: isDjango ? 'manage.py test' : isPytest ? 'pytest' : unittestCommand(place, testFiles),
    checks: [...(hasRuff ? ['ruff check .'] : []), ...(tableOf(toml, 'tool.mypy').has('files') ? ['mypy'] : [])],
    /** A tox or nox command, if only that tool knows what the tests need. */
    automation: isDjango || dependsOn('pytest') ? undefined : automationOf(place),
    isPackage:
      repo.has(dir, 'setup.py') || toml.includes('[build-system]') || (toml.includes('[project]') && !isDjango),
    /** The project is a member of a uv workspace at the root of the repository. */
    isMember,
    extras: extras.map(([name]) => name),
    groups: groups.map(([name]) => name),
    requirements,
    /** Whether the project's dependencies, extras, groups or requirement files list this package. */
    dependsOn,
  };
}

/** The extras of a setup.py or setup.cfg, each with its list. */
function setupExtras(setup: string): [string, string][] {
  const section = /^\[options\.extras_require\]\n((?:[^[\n].*\n?|\n)*)/m.exec(setup)?.[1] ?? '';
  const literal = /extras_require\s*=\s*\{([^}]*)/.exec(setup)?.[1] ?? '';
  const entries = [
    ...section.matchAll(/^([\w-]+) *=(.*(?:\n[ \t].*)*)/gm),
    ...literal.matchAll(/["']([\w-]+)["']\s*:([^:]*\]|)/g),
  ];
  return entries.map(([, name, list]) => [name!, list!]);
}

/** unittest does not look for tests in a folder without `__init__.py`, unless `-s` names it. */
function unittestCommand({ repo, dir }: SearchPlace, testFiles: string[]): string {
  const folder = ['tests', 'test'].find((name) => testFiles.some((path) => path.startsWith(`${name}/`)));
  return folder && !repo.has(dir, `${folder}/__init__.py`) ? `unittest discover -s ${folder}` : 'unittest';
}

function automationOf({ repo, dir }: SearchPlace): string | undefined {
  const toxEnv = /^\[testenv\]\n((?:[^[\n].*\n?|\n)*)/m.exec(repo.read(dir, 'tox.ini'))?.[1] ?? '';
  const commands = /^commands *=(.*(?:\n[ \t].*)*)/m.exec(toxEnv)?.[1] ?? '';
  const kinds = parseScript(commands, dir).map(({ words }) => toolOf(unwrappedLineOf(words)).kind);
  if (kinds.includes('test') && !kinds.includes('unfit')) return 'tox -e py';
  const session = /^def (tests?|unit)\(/m.exec(repo.read(dir, 'noxfile.py'))?.[1];
  return session && `nox -s ${session}`;
}
