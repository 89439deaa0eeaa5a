import { CrewError } from '../../protocol/errors.ts';
import type { Actor } from '../../protocol/members.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Member } from '../member.ts';
import type { Members } from '../members.ts';
import { nameKey } from '../names.ts';
import { refusalOf } from './readiness.ts';

export interface Recipient {
  name: string;
  /** Missing for one that is on the roster but not running. */
  member?: Member;
  refusal?: string;
}

/** Whom a target means, each once. An unknown name fails alone, unless no name is known. */
export function recipientsOf(target: string, sender: Actor, members: Members): Recipient[] {
  const names = target.split(',').flatMap((name) => name.trim() || []);
  if (names.length === 0) throw new CrewError('The target is empty. Name a member, several with commas, or all.');
  const found = names.flatMap((name) => (nameKey(name) === 'all' ? everyone(sender, members) : [named(name, members)]));
  const [first] = found;
  if (!first) throw new CrewError('No member can take a message: none is running, or they are all shells.', 'failed');
  if (found.every(({ refusal }) => refusal)) throw new CrewError(first.refusal!);
  return [...new Map(found.map((recipient) => [nameKey(recipient.name), recipient])).values()];
}

/** A broadcast passes by the sender, and those that take no messages. */
function everyone(sender: Actor, members: Members): Recipient[] {
  const able = members.all.filter((member) => member.name !== sender.name && !refusalOf(member));
  return able
    .filter((member) => member.hasReported || member.adapter.kind === 'agent' || member.state === 'starting')
    .map((member) => ({ name: member.name, member }));
}

function named(name: string, members: Members): Recipient {
  const entry = members.roster.find(name);
  if (entry) return { name: entry.name, member: members.find(name) };
  return { name: oneLine(name, 60), refusal: members.describeUnknown(name) };
}
