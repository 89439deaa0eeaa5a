import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { parse } from 'shell-quote';

const MAX_NESTING = 4;
const WRAPPERS = /^(\w+=.*|env|command|exec|sudo|time|nohup|xargs|then|do|else|if|while|!|\{)$/s;
const WRITES_ALL = ['rm', 'rmdir', 'mv', 'touch', 'tee', 'unlink'];
const WRITES_LAST = ['cp', 'ln', 'install', 'truncate', 'chmod', 'rsync'];
const GIT_OPTIONS_WITH_VALUE = ['-C', '-c', '--git-dir', '--work-tree', '--namespace'];

export interface Effects {
  /** Absolute paths that it evidently writes. */
  writes: string[];
  git: { subcommand: string; args: string[]; cwd: string }[];
}

/** What a command line evidently does. A program that it starts can do more; this catches a careless agent. */
export function effectsOf(command: string, start: string, depth = 0): Effects {
  const effects: Effects = { writes: [], git: [] };
  let cwd = start;
  const place = (path: string) => resolve(cwd, path.replace(/^~(?=\/|$)/, homedir()));
  const write = (paths: string[]) =>
    effects.writes.push(...paths.filter((path) => path && !path.startsWith('$')).map(place));

  for (const { words, targets } of simpleCommands(command)) {
    write(targets);
    const [file = '', ...args] = words.slice(
      Math.max(
        0,
        words.findIndex((word) => !WRAPPERS.test(word)),
      ),
    );
    const program = basename(file);
    const operands = args.filter((arg) => !arg.startsWith('-'));
    if (program === 'cd') cwd = place(operands[0] ?? '~');
    else if (WRITES_ALL.includes(program)) write(operands);
    else if (WRITES_LAST.includes(program)) write(operands.slice(-1));
    else if (['sed', 'perl'].includes(program) && args.some((arg) => /^-[a-zA-Z]*i|^--in-place/.test(arg)))
      write(operands.filter(Boolean).slice(1));
    else if (program === 'git') effects.git.push(gitCall(args, cwd));
    else if (/^(ba|z|da)?sh$/.test(program) && args.some((arg) => /^-\w*c$/.test(arg)) && depth < MAX_NESTING) {
      const inner = effectsOf(operands[0] ?? '', cwd, depth + 1);
      effects.writes.push(...inner.writes);
      effects.git.push(...inner.git);
    }
  }
  return effects;
}

function gitCall(args: string[], start: string): Effects['git'][number] {
  let cwd = start;
  let at = 0;
  for (; args[at]?.startsWith('-'); at++) {
    if (args[at] === '-C') cwd = resolve(cwd, args[at + 1] ?? '.');
    if (GIT_OPTIONS_WITH_VALUE.includes(args[at]!)) at++;
  }
  return { subcommand: args[at] ?? '', args: args.slice(at + 1), cwd };
}

function simpleCommands(command: string): { words: string[]; targets: string[] }[] {
  // shell-quote knows neither here-documents nor line breaks, and would take a comment to run to the very end.
  const oneLine = command
    .replace(/<<-?\s*(['"]?)(\w+)\1([^\n]*)\n(?:[^\n]*\n)*?\s*\2(?=\n|$)/g, '$3')
    .replace(
      /('[^']*'|"(?:[^"\\]|\\.)*"|\\[^\n])|\\\n|(?<!\S)#[^\n]*|(\n)|\$\{[^}]*\}|(?<!\S)\d(?=>)/gs,
      (text, quoted, lineBreak) => quoted ?? (lineBreak ? ' ; ' : text.startsWith('$') ? '$X' : ' '),
    );
  const commands = [{ words: [] as string[], targets: [] as string[] }];
  let operator = '';
  for (const token of parse(oneLine.replace(/\$\{/g, '$ {'), (name) => `$${name}`)) {
    const word = typeof token === 'string' ? token : 'pattern' in token ? token.pattern : undefined;
    const current = commands.at(-1)!;
    if (word === undefined) {
      operator = typeof token === 'object' && 'op' in token ? token.op : '';
      if (!/[<>]/.test(operator)) commands.push({ words: [], targets: [] });
      continue;
    }
    if (operator === '>' || operator === '>>') current.targets.push(word);
    else if (!/[<>]/.test(operator)) current.words.push(word);
    operator = '';
  }
  return commands;
}
