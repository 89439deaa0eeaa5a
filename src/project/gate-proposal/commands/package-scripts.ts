import { posix } from 'node:path';
import picomatch from 'picomatch';
import { join as joinWords } from 'shlex';
import { type Checkout, resolveDir } from '../checkout.ts';
import type { Script } from './expand.ts';
import { readPackage, workspacesOf } from './package-json.ts';

export const MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const FOLDER_OPTION = /^(--prefix|--cwd|--dir|-C)$/;
const FILTER_OPTION = /^(--filter|-F|--workspace|workspace|--scope|--include)$/;
const EVERY_PACKAGE = /^(-r|--recursive|--workspaces|-ws|workspaces|foreach|recursive)$/;

/** The scripts that a package manager or a script runner runs. Undefined when the command is none of those. */
export function packageScripts(checkout: Checkout, dir: string, [program, ...args]: string[]): Script[] | undefined {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  const here = (name: string) => scriptsNamed(checkout, dir, name);
  if (MANAGERS.includes(program!)) return managerScripts(checkout, dir, program!, args);
  if (program === 'node' && args[0] === '--run') return here(args[1] ?? '');
  if (/^(run-[sp]|npm-run-all2?)$/.test(program!)) return operands.flatMap((name) => here(name.split(' ')[0]!));
  if (program === 'concurrently')
    return operands.flatMap((text) => {
      const name = /^(?:npm|pnpm|yarn|bun):(\S+)/.exec(text)?.[1];
      return name ? here(name) : text.includes(' ') ? [{ dir, name: '', text }] : [];
    });
  if (!/^(turbo|lerna|nx)$/.test(program!)) return undefined;
  const names = args.flatMap((arg) => arg.replace(/^(--targets?|-t)=/, '').split(',')).filter((arg) => /^\w/.test(arg));
  const found = workspacesOf(checkout, dir).flatMap((at) => names.flatMap((name) => scriptsNamed(checkout, at, name)));
  return found.length > 0 ? found : undefined;
}

function managerScripts(checkout: Checkout, start: string, manager: string, args: string[]): Script[] | undefined {
  const filters: string[] = [];
  const rest: string[] = [];
  let dir = start;
  let hasRun = false;
  for (let at = 0; at < args.length; at++) {
    const [option = '', value] = args[at]!.split(/=(.*)/);
    // npm takes its own options anywhere before `--`; the others hand on all that follows the script's name.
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
  // As a script, so that it is known in which folder it installs.
  if (!hasRun && /^(install|i|add|publish|update)$/.test(name)) return [{ dir, name: 'install', text: 'install' }];
  if (!hasRun && name === 'ci' && manager !== 'yarn') return undefined;
  const dirs = filters.length > 0 ? filtered(checkout, dir, filters) : [dir];
  const scripts = dirs.flatMap((at) => scriptsNamed(checkout, at, name === 't' ? 'test' : name, extra));
  if (scripts.length > 0 || manager === 'npm') return scripts;
  // The others run a package's program by its name.
  return dirs.map((at) => ({ dir: at, name: '', text: joinWords(name === 'exec' ? extra : [name, ...extra]) }));
}

function filtered(checkout: Checkout, root: string, filters: string[]): string[] {
  const globs = filters.filter((filter) => /^[^!]/.test(filter)).map((glob) => glob.replace(/^\.\/|\^?\.{3}\^?/g, ''));
  return workspacesOf(checkout, root).filter((dir) => {
    const names = [readPackage(checkout, dir).name, posix.relative(root, dir), posix.basename(dir)];
    return globs.length === 0 || names.some((name) => picomatch.isMatch(name, globs.filter(Boolean)));
  });
}

/** The name may be a glob or a regular expression. A script comes with those that run before and after it. */
function scriptsNamed(checkout: Checkout, dir: string, pattern: string, extra: string[] = []): Script[] {
  const { scripts } = readPackage(checkout, dir);
  // A repository's own regular expression could take for ever, so only its fixed start is compared.
  const start = /^\/\^?([\w:-]*).*\/$/.exec(pattern)?.[1] ?? /^(.*?)\*/.exec(pattern)?.[1];
  return [...scripts.keys()]
    .filter((name) => (start === undefined ? name === pattern : name.startsWith(start)))
    .flatMap((name) => [`pre${name}`, name, `post${name}`].map((each) => [each, each === name ? extra : []] as const))
    .filter(([name]) => scripts.has(name))
    .map(([name, args]) => ({ dir, name, text: `${scripts.get(name)} ${joinWords([...args])}`, stack: 'node' }));
}
