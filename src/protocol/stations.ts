// A station is a machine whose crews exchange messages with other machines through NATS.
import type { MemberInfo } from './members.ts';
import type { Need } from './snapshot.ts';

/** A name must be valid as one word of a NATS subject, and as an ssh host that does not look like an option. */
export const STATION_NAME = /^[a-z0-9][a-z0-9_-]{0,39}$/;

interface RemoteMember extends Pick<MemberInfo, 'name' | 'client' | 'state' | 'outcome' | 'role' | 'since'> {
  /** A broadcast reaches it. */
  isListening: boolean;
}

/** What a crew tells the other stations about itself. */
export interface Showing {
  members: RemoteMember[];
  needs: Pick<Need, 'id' | 'kind' | 'subject' | 'text' | 'member' | 'since'>[];
}

/** A crew of another station, as last heard of. */
export interface Peer extends Showing {
  station: string;
  crew: string;
  isOnline: boolean;
}

export function addressOf({ station, crew }: Pick<Peer, 'station' | 'crew'>): string {
  return `${station}:${crew}`;
}
