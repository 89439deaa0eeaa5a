// The permission rules that the plugins for opencode and pi share.
import { plainCommandsIn } from '../../base/shell-syntax.ts';

/** The name of each of crew's tools begins with this. */
export const TOOL_PREFIX = 'crew_';

export const READ_ONLY_REFUSAL = 'Denied: this member is read-only.';

const SEPARATORS = ['&&', '||', ';'];

/** Whether a line has only commands from `unasked`, with nothing expanded, piped or redirected. */
export function isUnaskedCommand(line: string, unasked: string[]): boolean {
  if (/[`$\n]/.test(line)) return false;
  const isListed = (words: string[]) =>
    unasked.some((listed) => listed.split(' ').every((word, at) => word === words[at]));
  return plainCommandsIn(line.replace(/ 2>&1(?= |;|$)/g, ''), SEPARATORS)?.every(isListed) ?? false;
}
