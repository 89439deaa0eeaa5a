import { CrewError } from '../../protocol/errors.ts';

/**
 * Splits a command line by the rules of the Microsoft C runtime. No shell is involved, so `%VAR%` stays as it is, and an
 * operator, which would do nothing, is refused.
 */
export function splitWindowsCommand(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let isQuoted = false;
  for (let at = 0; at < line.length; ) {
    const [token = '', slashes] = /^(\\*)"|^\\+|^./s.exec(line.slice(at)) ?? [];
    at += token.length;
    if (slashes !== undefined) {
      // Before a quote, two backslashes are one, and an odd one makes the quote literal. So does a second quote.
      const isDoubled = slashes.length % 2 === 0 && isQuoted && line[at] === '"';
      const isLiteral = slashes.length % 2 === 1 || isDoubled;
      word = (word ?? '') + slashes.slice(0, slashes.length >> 1) + (isLiteral ? '"' : '');
      if (isDoubled) at++;
      if (!isLiteral) isQuoted = !isQuoted;
    } else if (!isQuoted && /^[&|<>]$/.test(token)) {
      throw new CrewError(
        `${token} is a shell operator, and no shell runs this command; put it in quotes if it is text`,
      );
    } else if (isQuoted || !/^[ \t]$/.test(token)) word = (word ?? '') + token;
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  if (isQuoted) throw new CrewError('a quote is not closed');
  return word === undefined ? words : [...words, word];
}
