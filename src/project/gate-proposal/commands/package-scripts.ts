// Reads package.json files, and tells which of their scripts a command runs.

import { posix } from 'node:path';
import picomatch from 'picomatch';
import { join as joinWords } from 'shlex';
import { attempt } from '../../../base/attempt.ts';
import { parseLooseJson } from '../../../base/json.ts';
import { objectOf, type RepoFiles, resolveDir } from '../repo-files.ts';
import type { RepoScript } from './expand.ts';

export const MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const FOLDER_OPTION = /^(--prefix|--cwd|--dir|-C)$/;
const FILTER_OPTION = /^(--filter|-F|--workspace|workspace|--scope|--include)$/;
const EVERY_PACKAGE = /^(-r|--recursive|--workspaces|-ws|workspaces|foreach|recursive)$/;

export type PackageJson = ReturnType<typeof readPackage>;

/** The scripts that a package manager or a script runner runs. Undefined when the command is none of those. */
export function packageScripts(repo: RepoFiles, dir: string, [program, ...args]: string[]): RepoScript[] | undefined {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  const here = (name: string) => scriptsNamed(repo, dir, name);
  if (MANAGERS.includes(program!)) return managerScripts(repo, dir, program!, args);
  if (program === 'node' && args[0] === '--run') return here(args[1] ?? '');
  if (/^(run-[sp]|npm-run-all2?)$/.test(program!)) return operands.flatMap((name) => here(name.split(' ')[0]!));
  if (program === 'concurrently')
    return operands.flatMap((text) => {
      const name = /^(?:npm|pnpm|yarn|bun):(\S+)/.exec(text)?.[1];
      return name ? here(name) : text.includes(' ') ? [{ dir, name: '', text }] : [];
    });
  if (!/^(turbo|lerna|nx)$/.test(program!)) return undefined;
  const names = args.flatMap((arg) => arg.replace(/^(--targets?|-t)=/, '').split(',')).filter((arg) => /^\w/.test(arg));
  const found = workspacesOf(repo, dir).flatMap((at) => names.flatMap((name) => scriptsNamed(repo, at, name)));
  return found.length > 0 ? found : undefined;
}

function managerScripts(repo: RepoFiles, start: string, manager: string, args: string[]): RepoScript[] | undefined {
  const filters: string[] = [];
  const rest: string[] = [];
  let dir = start;
  let hasRun = false;
  for (let at = 0; at < args.length; at++) {
    const [option = '', value] = args[at]!.split(/=(.*)/);
    // npm reads its own options anywhere before `--`. Other managers pass all words after the script's name to the script.
    if (rest.length > 0 && (manager !== 'npm' || rest.includes('--'))) rest.push(args[at]!);
    else if (FOLDER_OPTION.test(option)) dir = resolveDir(dir, value ?? args[++at] ?? '.');
    else if (FILTER_OPTION.test(option) || (manager === 'npm' && option === '-w'))
      filters.push(value ?? args[++at] ?? '');
    else if (EVERY_PACKAGE.test(option)) filters.push('*');
    else if (option === 'run' || option === 'run-script') hasRun = true;
    else if (!option.startsWith('-') || option === '--') rest.push(args[at]!);
  }
  const [name = 'install', ...extra] = rest.filter((word) => word !== '--');
  if (manager === 'bun' && !hasRun && /^(test|build)$/.test(name)) return undefined;
  // An install is returned as a script, because a script records its folder.
  if (!hasRun && /^(install|i|add|publish|update)$/.test(name)) return [{ dir, name: 'install', text: 'install' }];
  if (!hasRun && name === 'ci' && manager !== 'yarn') return undefined;
  const dirs = filters.length > 0 ? filtered(repo, dir, filters) : [dir];
  const scripts = dirs.flatMap((at) => scriptsNamed(repo, at, name === 't' ? 'test' : name, extra));
  if (scripts.length > 0 || manager === 'npm') return scripts;
  // When no script has the name, pnpm, yarn and bun run a package's program of that name.
  return dirs.map((at) => ({ dir: at, name: '', text: joinWords(name === 'exec' ? extra : [name, ...extra]) }));
}

function filtered(repo: RepoFiles, root: string, filters: string[]): string[] {
  const globs = filters.filter((filter) => /^[^!]/.test(filter)).map((glob) => glob.replace(/^\.\/|\^?\.{3}\^?/g, ''));
  return workspacesOf(repo, root).filter((dir) => {
    const names = [readPackage(repo, dir).name, posix.relative(root, dir), posix.basename(dir)];
    return globs.length === 0 || names.some((name) => picomatch.isMatch(name, globs.filter(Boolean)));
  });
}

/** The scripts that match a name, a glob or a regular expression, each with its `pre` and `post` scripts. */
function scriptsNamed(repo: RepoFiles, dir: string, pattern: string, extra: string[] = []): RepoScript[] {
  const { scripts } = readPackage(repo, dir);
  // A regular expression from the repository could take very long to match, so only its literal start is compared.
  const start = /^\/\^?([\w:-]*).*\/$/.exec(pattern)?.[1] ?? /^(.*?)\*/.exec(pattern)?.[1];
  return [...scripts.keys()]
    .filter((name) => (start === undefined ? name === pattern : name.startsWith(start)))
    .flatMap((name) => [`pre${name}`, name, `post${name}`].map((each) => [each, each === name ? extra : []] as const))
    .filter(([name]) => scripts.has(name))
    .map(([name, args]) => ({ dir, name, text: `${scripts.get(name)} ${joinWords([...args])}`, stack: 'node' }));
}

/** A package.json that cannot be parsed counts as empty. */
export function readPackage(repo: RepoFiles, dir: string) {
  const fields = objectOf(attempt(() => parseLooseJson(repo.read(dir, 'package.json'))));
  return {
    name: String(fields.name ?? ''),
    scripts: new Map(Object.entries(objectOf(fields.scripts)).map(([name, text]) => [name, String(text)])),
    dependencies: [fields.dependencies, fields.devDependencies].flatMap((list) => Object.keys(objectOf(list))),
    fields,
  };
}

/** The folders of the packages in a workspace. */
export function workspacesOf(repo: RepoFiles, dir: string): string[] {
  const { workspaces } = readPackage(repo, dir).fields;
  const listed = repo.readYaml(dir, 'pnpm-workspace.yaml').packages ?? objectOf(workspaces).packages;
  const globs = [listed ?? workspaces ?? []].flat().map((glob) => String(glob).replace(/^\.\/|\/$/g, ''));
  const wanted = globs.filter((glob) => /^[^!]/.test(glob));
  const ignore = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
  return repo
    .below(dir)
    .filter((path) => path.endsWith('/package.json') && picomatch.isMatch(posix.dirname(path), wanted, { ignore }))
    .map((path) => posix.join(dir, posix.dirname(path)));
}
