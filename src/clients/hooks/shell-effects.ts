import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { commandsIn, substitutionsIn, unquote, withoutQuoted } from '../../base/shell-syntax.ts';

const MAX_NESTING = 4;
const KEYWORDS = /^(\w+=.*|then|do|else|if|while|until|!|\{)$/s;
/** Programs that run another, and those of their options that take a value. */
const WRAPPERS = new Map([
  ['env', 'uC'],
  ['sudo', 'ugC'],
  ['timeout', 'sk'],
  ['nice', 'n'],
  ['xargs', 'InPLd'],
  ['time', ''],
  ['nohup', ''],
  ['command', ''],
  ['exec', ''],
]);
const REMOVES = ['rm', 'rmdir', 'unlink', 'shred'];
const WRITES_ALL = [...REMOVES, 'touch', 'tee'];
const WRITES_LAST = ['truncate', 'chmod'];
const COPIES = ['cp', 'mv', 'ln', 'install', 'rsync'];
const GIT_OPTIONS_WITH_VALUE = ['-C', '-c', '--git-dir', '--work-tree', '--namespace'];

export interface GitCall {
  subcommand: string;
  args: string[];
  cwd: string;
}

export interface Effects {
  /** The absolute paths that the command line visibly writes. */
  writes: string[];
  /** Those that it removes. An empty path stands for files that it does not name. */
  removals: string[];
  git: GitCall[];
}

/** What a command line visibly does. A program that it starts can do more, so this only catches a careless agent. */
export function effectsOf(command: string, start: string, depth = 0): Effects {
  const effects: Effects = { writes: [], removals: [], git: [] };
  const outer: string[] = [];
  let cwd = start;
  const place = (path: string) => resolve(cwd, path.replace(/^~(?=\/|$)/, homedir));
  const write = (paths: string[]) => {
    const known = paths.map((path) => path.replace(/^\$(PWD\b|\{PWD\})/, '.')).filter((path) => /^[^$`]/.test(path));
    effects.writes.push(...known.map(place));
  };
  const include = (script: string, innerDepth = depth) => {
    const inner = effectsOf(script, cwd, innerDepth);
    effects.writes.push(...inner.writes);
    effects.removals.push(...inner.removals);
    effects.git.push(...inner.git);
  };

  for (const { words, outputs, before } of commandsIn(command)) {
    if (before === '(') outer.push(cwd);
    if (before === ')') cwd = outer.pop() ?? cwd;
    for (const script of [...words, ...outputs].map(withoutQuoted).flatMap(substitutionsIn)) include(script);
    const [file = '', ...args] = unwrap(words.map(unquote));
    const program = basename(file);
    const operands = args.filter((arg) => !arg.startsWith('-'));
    // In a test, > compares.
    if (program !== '[[') write(outputs.map(unquote));
    if (REMOVES.includes(program)) effects.removals.push(...(operands.length > 0 ? operands.map(place) : ['']));
    if (program === 'cd') cwd = place(operands[0] ?? '~');
    else if (WRITES_ALL.includes(program)) write(operands);
    else if (WRITES_LAST.includes(program)) write(operands.slice(-1));
    else if (COPIES.includes(program))
      write([...(program === 'mv' ? operands.slice(0, -1) : []), ...copiesOf(operands)]);
    else if (program === 'sed' || program === 'perl') write(editedInPlace(args));
    else if (program === 'git') effects.git.push(gitCall(args, cwd));
    else if (/^(ba|z|da)?sh$/.test(program) && args.some((arg) => /^-\w*c$/.test(arg)) && depth < MAX_NESTING)
      include(operands[0] ?? '', depth + 1);
  }
  return effects;
}

/** Drops wrappers, keywords and assignments, leaving the program that really runs and its arguments. */
function unwrap(words: string[]): string[] {
  let valued: string | undefined;
  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    if (WRAPPERS.has(word)) valued = WRAPPERS.get(word);
    else if (valued !== undefined && /^[-\d]/.test(word)) at += Number(/^-.$/.test(word) && valued.includes(word[1]!));
    else if (!KEYWORDS.test(word)) return words.slice(at);
  }
  return [];
}

function copiesOf(operands: string[]): string[] {
  const target = operands.at(-1) ?? '';
  const isFolder = /(^\.|\/)$/.test(target) || operands.length > 2;
  return isFolder ? operands.slice(0, -1).map((source) => `${target}/${basename(source)}`) : [target];
}

function editedInPlace(args: string[]): string[] {
  if (!args.some((arg) => /^-[0-9aElnprsuwz]*i|^--in-place/.test(arg))) return [];
  const namesScript = (arg = '') => /^(-[a-zA-Z]*[ef]|--expression|--file)$/.test(arg);
  const operands = args.filter((arg, at) => arg && !arg.startsWith('-') && !namesScript(args[at - 1]));
  return args.some(namesScript) ? operands : operands.slice(1);
}

function gitCall(args: string[], start: string): GitCall {
  let cwd = start;
  let at = 0;
  for (; args[at]?.startsWith('-'); at++) {
    if (args[at] === '-C') cwd = resolve(cwd, args[at + 1] ?? '.');
    if (GIT_OPTIONS_WITH_VALUE.includes(args[at]!)) at++;
  }
  return { subcommand: args[at] ?? '', args: args.slice(at + 1), cwd };
}
