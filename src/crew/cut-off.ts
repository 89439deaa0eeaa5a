// A turn that `stop`, a reboot or a crash of the client has cut off, for a member that has been resumed since.
import type { CrewParts } from './call.ts';
import type { Member } from './member.ts';
import { CUT_OFF } from './members.ts';

const GO_ON = 'Your last turn was cut off. Go on where you left off.';

/** The runner tells the members of tasks and pipelines by itself. */
export function awaitsGoOn({ notes, entry }: Member): boolean {
  return Boolean(notes.get(CUT_OFF)) && !entry.task && !entry.run;
}

export function settleCutOff(
  { mail, members }: Pick<CrewParts, 'mail' | 'members'>,
  member: Member,
  goesOn: boolean,
): void {
  if (goesOn) mail.notify(member.name, GO_ON);
  member.notes.delete(CUT_OFF);
  members.emit('change');
}
