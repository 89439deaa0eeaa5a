import type { MemberInfo } from './members.ts';
import type { Need } from './snapshot.ts';

/** One word of a NATS subject, and a host for ssh that cannot be taken for an option. */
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

export interface StationsInfo {
  station: string;
  crew: string;
  url: string;
  /** Why the NATS server is out of reach. */
  fault: string | null;
  peers: Peer[];
}

export function addressOf({ station, crew }: Pick<Peer, 'station' | 'crew'>): string {
  return `${station}:${crew}`;
}
