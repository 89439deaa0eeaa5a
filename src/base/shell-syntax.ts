// How crew reads a shell script. It runs nothing and expands nothing.
import { split } from 'shlex';
import { attempt } from './attempt.ts';

const QUOTED = String.raw`\\.|\$'(?:[^'\\]|\\.)*'|'[^']*'|"(?:[^"\\]|\\.)*"`;
const inParentheses = (deeper = '') => String.raw`\((?:${QUOTED}|[^()'"\\$]|\$(?!')${deeper && `|${deeper}`})*\)`;
/** `$(…)`, up to three levels deep, or backticks. Of a deeper one, the outer parentheses are read as operators. */
const SUBSTITUTION = `\\$${inParentheses(inParentheses(inParentheses()))}|\`[^\`]*\``;
const WORD = String.raw`(?:${SUBSTITUTION}|\$\{[^{}\n]*\}|${QUOTED}|[^ \t\r\n;&|()<>'"\\])+`;
const REDIRECTION = String.raw`(?<redirection>(?:\d|&)?[<>]+[&|]?)(?:[ \t]|\\\n)*(?<target>${WORD})?`;
/** A quote that is never closed is a token of its own, and so is a comment. */
const TOKEN = new RegExp(
  String.raw`#[^\n]*|${REDIRECTION}|(?<operator>&&|\|\||[;&|()\n])|(?<word>(?!\\\n)${WORD})|\\\n|['"\\]`,
  'gs',
);
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n(?:[^\n]*\n)*?\s*\2(?=\n|$)/g;

interface SimpleCommand {
  /** As they were written, with their quotes. */
  words: string[];
  /** The files that its output is redirected to, as they were written. */
  outputs: string[];
  /** The operators on its two sides. Empty at the ends of the script. */
  before: string;
  after: string;
}

/** A script's commands in order, with an empty one between two operators. */
export function commandsIn(script: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [{ words: [], outputs: [], before: '', after: '' }];
  for (const { groups } of script.replace(HERE_DOCUMENT, '$3').matchAll(TOKEN)) {
    const { word, operator, redirection = '', target } = groups!;
    const current = commands.at(-1)!;
    if (word) current.words.push(joinLines(word));
    else if (target && /^[\d&]?>+\|?$/.test(redirection)) current.outputs.push(joinLines(target));
    // After an operator, a line break only continues the line.
    else if (operator && (operator !== '\n' || current.words.length > 0)) {
      current.after = operator;
      commands.push({ words: [], outputs: [], before: operator, after: '' });
    }
  }
  return commands;
}

/** Each command's words without their quotes. Undefined when the line has anything but words and these separators. */
export function plainCommandsIn(line: string, separators: string[]): string[][] | undefined {
  const commands: string[][] = [[]];
  for (const { 0: token, groups } of line.matchAll(TOKEN)) {
    if (groups!.word) commands.at(-1)!.push(unquote(joinLines(token)));
    else if (separators.includes(token)) commands.push([]);
    else if (token !== '\\\n') return undefined;
  }
  return commands;
}

/** The scripts in a word's `$(…)` and backticks, even those within quotes. */
export function substitutionsIn(word: string): string[] {
  return word.match(new RegExp(SUBSTITUTION, 'gs'))?.map((text) => text.replace(/^\$\(|^`|.$/gs, '')) ?? [];
}

export const wordsIn = (text: string): string[] => text.match(new RegExp(WORD, 'gs')) ?? [];
export const withoutQuoted = (word: string): string =>
  word.replace(new RegExp(`(${SUBSTITUTION})|${QUOTED}`, 'gs'), '$1');
export const unquote = (word: string): string => attempt(() => split(word).join(' ')) ?? word;
const joinLines = (word: string) => word.replace(/\\./gs, (pair) => (pair === '\\\n' ? '' : pair));
