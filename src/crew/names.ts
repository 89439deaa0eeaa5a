import { CrewError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { OUTSIDE_AGENT, PERSON, RUNNER } from '../protocol/members.ts';
import { oneLine } from '../protocol/text.ts';

export const LEAD_NAME = 'lead';
const RESERVED = ['all', 'all-crews', 'all-stations', PERSON.name, OUTSIDE_AGENT.name, RUNNER.name];

/** Names are compared by this key, so letter case does not matter. */
export function nameKey(name: string): string {
  return name.normalize().toLowerCase();
}

/** True for any well-formed name, even a reserved one. */
export function isName(name: string): boolean {
  return name.length <= LIMITS.nameLength && /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u.test(name);
}

export function checkName(name: string): void {
  const shown = oneLine(name, 60);
  if (/\s/.test(name)) {
    throw new CrewError(`A name cannot contain spaces or other whitespace. Try "${shown.replaceAll(' ', '-')}".`);
  }
  if (name.length > LIMITS.nameLength) throw new CrewError(`A name is limited to ${LIMITS.nameLength} characters.`);
  if (!isName(name)) {
    throw new CrewError(`"${shown}" is not a name. Begin with a letter or digit, then use those and . _ -`);
  }
  if (RESERVED.includes(nameKey(name)))
    throw new CrewError(`"${name}" is reserved for addressing messages. Choose another name.`);
}
