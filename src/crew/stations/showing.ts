// What this crew tells other stations. Every station can read it, so it holds no folder and no message's text.
import type { Need } from '../../protocol/snapshot.ts';
import type { Showing } from '../../protocol/stations.ts';
import type { CrewParts } from '../call.ts';
import { isListening } from '../mail/targets.ts';

export function presenceOf({ members }: CrewParts, needs: Need[]): Showing {
  return {
    members: members.all.map((member) => {
      const { name, client, state, outcome, role, since } = member.info;
      return { name, client, state, outcome, role, since: Math.round(since), isListening: isListening(member) };
    }),
    needs: needs.map(({ id, kind, subject, text, member, since }) => {
      const shown = kind === 'undelivered' || kind === 'mail' ? 'a message waits for the person' : text.slice(0, 200);
      return { id: id.slice(0, 100), kind, subject, member, since: Math.round(since), text: shown };
    }),
  };
}
