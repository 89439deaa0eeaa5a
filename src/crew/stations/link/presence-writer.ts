// Writes this crew's entry in the presence bucket: when it changes, and as a heartbeat.
import { randomUUID } from 'node:crypto';
import type { Showing } from '../../../protocol/stations.ts';
import type { Membership } from '../membership.ts';
import type { Hub } from './connect.ts';
import { presenceKey } from './layout.ts';
import { type Presence, SHOWN_NEEDS } from './packets.ts';
import { HEARTBEAT_MS } from './peer-directory.ts';

/** Changes within this time are written together, since every station reads each write. */
const GATHER_MS = 100;

export class PresenceWriter {
  #showing: Showing = { members: [], needs: [] };
  #isOnline = true;
  #session = '';
  #beat: (() => Promise<void>) | undefined;
  #soon: NodeJS.Timeout | undefined;

  constructor(private readonly membership: Membership) {}

  /** Resolves when the first entry is written. `failed` is rejected when a later one cannot be. */
  async start({ presence, connection }: Hub): Promise<{ failed: Promise<never> }> {
    this.#session = randomUUID();
    const put = async () => void (await presence.put(presenceKey(this.membership), JSON.stringify(this.#entry)));
    const failed = new Promise<never>((_, reject) => {
      this.#beat = () => put().catch(reject);
    });
    // `failed` may be rejected before the caller waits for it.
    failed.catch(() => {});
    const heartbeat = setInterval(() => this.#beat?.(), HEARTBEAT_MS);
    connection.closed().then(() => clearInterval(heartbeat));
    await put();
    return { failed };
  }

  show({ members, needs }: Showing): void {
    const showing = { members, needs: needs.slice(0, SHOWN_NEEDS) };
    if (!this.#isOnline || JSON.stringify(showing) === JSON.stringify(this.#showing)) return;
    this.#showing = showing;
    this.#soon ??= setTimeout(() => {
      this.#soon = undefined;
      this.#beat?.();
    }, GATHER_MS);
  }

  async signOff(): Promise<void> {
    clearTimeout(this.#soon);
    this.#isOnline = false;
    await this.#beat?.();
  }

  get #entry(): Presence {
    const { crew, place } = this.membership;
    return { version: 1, crew, place, session: this.#session, isOnline: this.#isOnline, ...this.#showing };
  }
}
