import { parse } from 'shell-quote';

/** What the name of each of crew's tools begins with, in both clients. */
export const TOOL_PREFIX = 'crew_';

export const READ_ONLY_REFUSAL = 'Denied: this member is read-only.';

const SEPARATORS = ['&&', '||', ';'];

/** Only listed commands, with nothing expanded, piped or redirected. */
export function isUnaskedCommand(line: string, unasked: string[]): boolean {
  // shell-quote sees neither a substitution in quotes nor a line break.
  if (/[`$\n]/.test(line)) return false;
  const commands = [''];
  for (const token of parse(line.replace(/ 2>&1(?= |;|$)/g, ''))) {
    const word = typeof token === 'string' ? token : 'pattern' in token ? token.pattern : undefined;
    if (word !== undefined) commands.push(`${commands.pop()}${word.replaceAll(' ', '_')} `);
    else if (typeof token === 'object' && 'op' in token && SEPARATORS.includes(token.op)) commands.push('');
    else return false;
  }
  return commands.every((command) => unasked.some((listed) => command.startsWith(`${listed} `)));
}
