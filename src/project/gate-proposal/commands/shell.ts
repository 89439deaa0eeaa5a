import { commandsIn, substitutionsIn, unquote, wordsIn } from '../../../base/shell-syntax.ts';
import { resolveDir } from '../repo-files.ts';

export type Variables = Record<string, string>;

/** One simple command of a script. */
export interface ShellCall {
  dir: string;
  /** The words with their quotes. Known variables are replaced by their values. */
  words: string[];
  /** The variables that the script or its caller has exported. */
  env: Variables;
  /** The call works outside its script too: it is in no loop or condition, and has no unknown variable. */
  standsAlone: boolean;
}

const OPENS = ['if', 'for', 'while', 'until', 'case', '{'];
const CLOSES = ['fi', 'done', 'esac', '}'];
const KEYWORDS = [...OPENS, ...CLOSES, 'then', 'else', 'elif', 'do', '!'];
export const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** The calls in a shell script, in order. */
export function parseScript(script: string, start: string, exported: Variables = {}): ShellCall[] {
  const calls: ShellCall[] = [];
  const known = { ...exported };
  const outerDirs: string[] = [];
  let [dir, env, depth] = [start, exported, 0];
  for (const { words: written, before, after } of commandsIn(script)) {
    if (before === '(') outerDirs.push(dir);
    if (before === ')') dir = outerDirs.pop() ?? dir;
    for (; KEYWORDS.includes(written[0]!); written.shift())
      depth += Number(OPENS.includes(written[0]!)) - Number(CLOSES.includes(written[0]!));
    const words = written.flatMap((word) => substitute(word, known));
    const isConditional = depth > 0 || [before, after].includes('||') || before === '|' || after === '&';
    for (const call of words.flatMap(substitutionsIn).flatMap((inner) => parseScript(inner, dir, env)))
      calls.push({ ...call, standsAlone: false });
    const isExport = words[0] === 'export';
    if (isExport || words.every((word) => ASSIGNMENT.test(word))) {
      for (const [, name, value] of isConditional ? [] : words.map((word) => ASSIGNMENT.exec(word) ?? [])) {
        if (name) known[name] = unquote(value!);
        if (name && isExport) env = { ...env, [name]: known[name]! };
      }
    } else if (words[0] === 'cd' || words[0] === 'pushd') {
      // `cd "$(dirname "$0")/.."` usually goes to the root, so the folder is left unchanged.
      if (!words[1]?.includes('dirname')) dir = resolveDir(dir, unquote(words[1] ?? '~'));
    } else if (words[0] === 'popd') dir = start;
    else calls.push({ dir, words, env, standsAlone: !isConditional && !words.some(hasExpansion) });
  }
  return calls;
}

function hasExpansion(word: string): boolean {
  return /[$`]/.test(word.replace(/^([^'"]*)'[^']*'/, '$1'));
}

function substitute(word: string, known: Variables): string[] {
  if (/^"?\$(@|\*|\{@\})"?$/.test(word)) return [];
  if (!hasExpansion(word)) return [word];
  const text = word.replace(/\$(?:(\w+)|\{(\w+)(?::?-([^}]*))?\})/g, (all, bare, braced, fallback) =>
    Object.hasOwn(known, bare ?? braced) ? known[bare ?? braced] : (fallback ?? all),
  );
  return ASSIGNMENT.test(text) ? [text] : wordsIn(text);
}
