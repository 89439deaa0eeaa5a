// The crews of the other stations, from the entries of the presence bucket.
import type { KvEntry } from '@nats-io/kv';
import { LIMITS } from '../../../protocol/limits.ts';
import { type Peer, STATION_NAME } from '../../../protocol/stations.ts';
import type { Membership } from '../membership.ts';
import { peerKey } from '../names.ts';
import { presenceKey } from './layout.ts';
import { decode, presenceSchema } from './packets.ts';

export const HEARTBEAT_MS = 10_000;
const SILENT_MS = 2.5 * HEARTBEAT_MS;

interface KnownPeer {
  peer: Peer;
  key: string;
  revision: number;
  session: string | undefined;
  at: number;
}

export class PeerDirectory {
  readonly #heard = new Map<string, KnownPeer>();
  /** The NATS server's clock, which our own heartbeat keeps moving. The stations' clocks need not agree. */
  #now = 0;

  constructor(private readonly membership: Membership) {}

  /** By address. */
  get known(): KnownPeer[] {
    const { forgotten } = this.membership;
    return [...this.#heard.values()]
      .filter(({ key, revision }) => forgotten[key] !== revision)
      .map((heard) =>
        heard.peer.isOnline && this.#now - heard.at < SILENT_MS ? heard : { ...heard, peer: asOffline(heard.peer) },
      )
      .sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  /** The entry's key proves the station, since no other may write there. Returns the key of a newly connected crew. */
  take({ key, value, revision, created }: KvEntry): string | undefined {
    const [station = ''] = key.split('.');
    this.#now = Math.max(this.#now, created.getTime());
    const before = this.#heard.get(key);
    this.#heard.delete(key);
    if (station === this.membership.station || !STATION_NAME.test(station)) return;
    const presence = decode(presenceSchema, value);
    if (!presence || this.#heard.size >= LIMITS.remoteCrews) return;
    const { crew, session, isOnline, members, needs } = presence;
    const peer = { station, crew, isOnline, members, needs };
    if (presenceKey(peer) !== key) return;
    this.#heard.set(key, { peer, key: peerKey(peer), revision, session, at: created.getTime() });
    return before?.session === session ? undefined : peerKey(peer);
  }
}

/** The states of an offline crew's members are unknown. */
export function asOffline(peer: Peer): Peer {
  const members = peer.members.map((member) => ({ ...member, state: 'unknown' as const, outcome: null }));
  return { ...peer, isOnline: false, members, needs: [] };
}
