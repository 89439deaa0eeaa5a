// How a Node package or workspace is installed, built and tested.
import { posix } from 'node:path';
import { type PackageJson, readPackage, workspacesOf } from '../commands/package-scripts.ts';
import { type Finder, type SearchPlace, selfIgnoring } from './component.ts';
import { managerOf } from './node-managers.ts';

const TEST_SCRIPTS = ['test', 'test:ci', 'test:unit', 'test:run', 'tests', 'unit', 'verify', 'check'];
/** Of each group, the first script that the package has. */
const CHECK_SCRIPTS = [
  ['lint:check', 'lint'],
  ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'types'],
  ['verify', 'check'],
];
const TEST_FILE = /(^|\/)(tests?|__tests__)\/.*\.[cm]?[jt]sx?$|[._](test|spec)\.[cm]?[jt]sx?$/;
const TEST_FILES_READ = 50;

export const findNode: Finder = (place) => {
  const { repo, dir } = place;
  if (!repo.has(dir, 'package.json')) return undefined;
  const manifest = readPackage(repo, dir);
  const manager = managerOf(place, manifest);
  const members = workspacesOf(repo, dir);
  const dependencies = [dir, ...members].flatMap((at) => readPackage(repo, at).dependencies);
  const has = (script: string) => manifest.scripts.has(script) && !/no test/i.test(manifest.scripts.get(script)!);
  const testFiles = repo.below(dir).filter((path) => TEST_FILE.test(path));
  const testCode = testFiles
    .slice(0, TEST_FILES_READ)
    .map((path) => repo.read(dir, path))
    .join('\n');
  const bareRunners = [
    testFiles.length > 0 && dependencies.includes('vitest') && 'vitest run',
    testFiles.length > 0 && dependencies.includes('jest') && 'jest',
    testCode.includes('bun:test') && 'bun test',
    testCode.includes('node:test') && 'node --test',
  ];
  const build = has('build') ? manager.script('build') : members.length > 0 ? manager.everywhere('build') : undefined;
  return {
    manifest: 'package.json',
    prepare:
      dependencies.length + members.length > 0
        ? [manager.install, ...(manager.hasModules ? selfIgnoring(place, 'node_modules') : [])]
        : [],
    tests: [
      ...TEST_SCRIPTS.filter(has).map(manager.script),
      ...(members.length > 0 ? [manager.everywhere('test')] : []),
      ...bareRunners.filter((command) => typeof command === 'string'),
    ],
    checks: CHECK_SCRIPTS.flatMap((names) => names.find(has) ?? []).map(manager.script),
    build: needsBuild(place, manifest, members, testCode) ? build : undefined,
    run: (words) => {
      const [program = '', ...args] = words;
      if (/^(npm|pnpm|yarn)$|^bun$/.test(program) && !(program === 'bun' && args[0] === 'test'))
        return manager.translate(words);
      if (program === 'node' || program === 'bun' || program.includes('/')) return words;
      // Otherwise npx would download a program that the project never chose.
      return dependencies.some((name) => name.includes(packageOf(program))) ? [...manager.exec, ...words] : undefined;
    },
  };
};

function packageOf(program: string): string {
  return { tsc: 'typescript', ng: '@angular/cli', vp: 'vite-plus', tsgo: 'typescript' }[program] ?? program;
}

/** Whether the tests name a build output folder, or import a local package whose entry point must be built. */
function needsBuild({ repo, dir }: SearchPlace, manifest: PackageJson, members: string[], testCode: string): boolean {
  const text = `${manifest.scripts.get('test') ?? ''}\n${testCode}`;
  const isOutput = (at: string, name: string) => repo.below(posix.join(at, name)).length === 0;
  const isNamed = (name: string) => new RegExp(`(\\./| )${name}[/'"]`).test(text);
  if (['dist', 'build', 'lib', 'out'].some((name) => isNamed(name) && isOutput(dir, name))) return true;
  const users = members.flatMap((at) => readPackage(repo, at).dependencies);
  return [dir, ...members].some((at) => {
    const { name, fields } = readPackage(repo, at);
    const entryPoints = JSON.stringify([fields.main, fields.exports, fields.bin]);
    const output = /"(?:\.\/)?(dist|build|lib|out)\//.exec(entryPoints)?.[1];
    const isImported =
      users.includes(name) || (at === dir && (/['"]\.\.\/?['"]/.test(text) || text.includes(`from '${name}'`)));
    return output !== undefined && isOutput(at, output) && isImported;
  });
}
