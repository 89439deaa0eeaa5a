import { split } from 'shlex';
import { attempt } from '../../../base/attempt.ts';
import { resolveDir } from '../checkout.ts';

export type Variables = Record<string, string>;

/** One simple command of a script. */
export interface Call {
  dir: string;
  /** As they were written, with their quotes, and with the values of the variables that are known. */
  words: string[];
  /** What the script, or whatever started it, has exported. */
  env: Variables;
  /** It means the same outside its script: it is in no loop or condition, and has no unknown variable. */
  standsAlone: boolean;
}

const SUBSTITUTION = /\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|`[^`]*`/g;
const WORD = String.raw`(?:${SUBSTITUTION.source}|'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s;&|()<>'"\\])+`;
const TOKEN = new RegExp(String.raw`#[^\n]*|&&|\|\||(?:\d|&)?[<>]+&? *(?:${WORD})?|[;&|()\n]|${WORD}`, 'gs');
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n(?:[^\n]*\n)*?\s*\2(?=\n|$)/g;
const OPENS = ['if', 'for', 'while', 'until', 'case', '{'];
const CLOSES = ['fi', 'done', 'esac', '}'];
const KEYWORDS = [...OPENS, ...CLOSES, 'then', 'else', 'elif', 'do', '!'];
export const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** The calls in a shell script, in order. shell-quote would lose the quoting and the line breaks. */
export function parseScript(script: string, start: string, exported: Variables = {}): Call[] {
  const calls: Call[] = [];
  const known = { ...exported };
  const outerDirs: string[] = [];
  let [dir, env, depth, before] = [start, exported, 0, ''];
  let words: string[] = [];

  const finish = (after: string) => {
    const isConditional = depth > 0 || [before, after].includes('||') || before === '|' || after === '&';
    for (const inner of words.flatMap((word) => word.match(SUBSTITUTION) ?? []))
      for (const call of parseScript(inner.replace(/^\$\(|^`|.$/gs, ''), dir, env))
        calls.push({ ...call, standsAlone: false });
    const isExport = words[0] === 'export';
    if (isExport || words.every((word) => ASSIGNMENT.test(word))) {
      for (const [, name, value] of isConditional ? [] : words.map((word) => ASSIGNMENT.exec(word) ?? [])) {
        if (name) known[name] = unquote(value!);
        if (name && isExport) env = { ...env, [name]: known[name]! };
      }
    } else if (words[0] === 'cd' || words[0] === 'pushd') {
      // A script that finds its own folder does so to get to the root.
      if (!words[1]?.includes('dirname')) dir = resolveDir(dir, unquote(words[1] ?? '~'));
    } else if (words[0] === 'popd') dir = start;
    else calls.push({ dir, words, env, standsAlone: !isConditional && !words.some(hasExpansion) });
    words = [];
    before = after;
  };

  for (const token of script.replaceAll('\\\n', ' ').replace(HERE_DOCUMENT, '$3').match(TOKEN) ?? []) {
    if (/^(#|(\d|&)?[<>])/.test(token)) continue;
    if (/^[;&|()\n]/.test(token)) {
      if (words.length > 0 || token !== '\n') finish(token);
      if (token === '(') outerDirs.push(dir);
      if (token === ')') dir = outerDirs.pop() ?? dir;
    } else if (words.length === 0 && KEYWORDS.includes(token)) {
      depth += Number(OPENS.includes(token)) - Number(CLOSES.includes(token));
    } else words.push(...substitute(token, known));
  }
  finish('');
  return calls;
}

export function unquote(word: string): string {
  return attempt(() => split(word).join(' ')) ?? word;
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
  return ASSIGNMENT.test(text) ? [text] : (text.match(new RegExp(WORD, 'gs')) ?? []);
}
