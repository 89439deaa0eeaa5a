import type { Actor } from '../../protocol/members.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Member } from '../member.ts';
import type { Members } from '../members.ts';
import { nameKey } from '../names.ts';
import { isSilent, refusalOf } from './readiness.ts';

interface Recipient {
  name: string;
  /** There is no such member, or no way to reach it. */
  refusal?: string;
  isExternal?: boolean;
}

/** Whom these names mean in this crew, each once. */
export function recipientsOf(names: string[], sender: Actor, members: Members): Recipient[] {
  const found = names.flatMap((name) => (nameKey(name) === 'all' ? everyone(sender, members) : [named(name, members)]));
  return [...new Map(found.map((recipient) => [nameKey(recipient.name), recipient])).values()];
}

/** A broadcast passes by the sender, and those that take no messages. */
function everyone(sender: Actor, members: Members): Recipient[] {
  return members.all
    .filter((member) => member.name !== sender.name && isListening(member))
    .map(({ name }) => ({ name }));
}

export function isListening(member: Member): boolean {
  return !refusalOf(member) && (!isSilent(member) || member.state === 'starting');
}

function named(name: string, members: Members): Recipient {
  const entry = members.roster.find(name);
  if (entry) return { name: entry.name };
  const isExternal = Boolean(members.externals.find(name));
  return { name: oneLine(name, 60), refusal: members.describeUnknown(name), isExternal };
}
