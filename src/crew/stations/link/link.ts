// Keeps a crew connected to its NATS server for as long as it has joined.
import { setTimeout as sleep } from 'node:timers/promises';
import { type ObjectStore, Objm } from '@nats-io/obj';
import type { CrewError } from '../../../protocol/errors.ts';
import { PERSON } from '../../../protocol/members.ts';
import { addressOf, type Peer, type Showing } from '../../../protocol/stations.ts';
import { didYouMean } from '../../../protocol/suggest.ts';
import { oneLine } from '../../../protocol/text.ts';
import type { CrewParts } from '../../call.ts';
import type { Message } from '../../mail/mailbox.ts';
import type { Membership } from '../membership.ts';
import { peerKey } from '../names.ts';
import { connectTo, explain, type Hub, Refused } from './connect.ts';
import { claim, describeTaken, isTaken } from './enrol.ts';
import { claimKey, FILES_BUCKET } from './layout.ts';
import { Outbox } from './outbox.ts';
import { asOffline, PeerDirectory } from './peer-directory.ts';
import { PresenceWriter } from './presence-writer.ts';
import { Receiver } from './receiver.ts';

const RETRY_MS = { first: 100, most: 5000 };
/** A crew that stops does not wait longer for the NATS server. */
const SIGN_OFF_MS = 1000;

export type Parts = Pick<CrewParts, 'project' | 'members' | 'mail'>;
/** What the outbox and the receiver work with, for as long as one connection lasts. */
export type Session = Parts & { hub: Hub; store: ObjectStore; membership: Membership };

export class Link {
  /** Resolves once the first attempt to connect has ended, either way. */
  readonly ready: Promise<void>;
  /** What was last dropped as malformed, until the person dismisses it. */
  dropped: string | undefined;
  isConnected = false;
  readonly #presenceWriter: PresenceWriter;
  #directory: PeerDirectory;
  #hub: Hub | undefined;
  #outbox: Outbox | undefined;
  #fault: CrewError | undefined;
  #isClosed = false;
  #retryMs = RETRY_MS.first;
  #shown = '';

  constructor(
    readonly membership: Membership,
    private readonly machine: string,
    private readonly parts: Parts,
    private readonly onChange: () => void,
  ) {
    this.#presenceWriter = new PresenceWriter(membership);
    this.#directory = new PeerDirectory(membership);
    parts.mail.mailbox.on('added', this.#explain);
    this.ready = new Promise((resolve) => this.#stayConnected(resolve));
  }

  get fault(): string | undefined {
    return this.#fault?.message;
  }

  /** A fault that will not pass by itself. */
  get refusal(): string | undefined {
    return this.#fault instanceof Refused ? this.fault : undefined;
  }

  get peers(): Peer[] {
    return this.#directory.known.map(({ peer }) => (this.isConnected ? peer : asOffline(peer)));
  }

  find(key: string): Peer | undefined {
    return this.peers.find((peer) => peerKey(peer) === key);
  }

  revisionOf(key: string): number | undefined {
    return this.#directory.known.find((heard) => heard.key === key)?.revision;
  }

  describeUnknown(key: string): string {
    if (!this.isConnected) return `crew cannot tell who is at ${oneLine(key, 90)}. ${this.fault ?? ''}`.trim();
    return `No crew has joined as ${oneLine(key, 90)}.${didYouMean(key, this.peers.map(addressOf))} See crew station list.`;
  }

  show(showing: Showing): void {
    this.#presenceWriter.show(showing);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.parts.mail.mailbox.off('added', this.#explain);
    await Promise.race([this.#presenceWriter.signOff(), sleep(SIGN_OFF_MS, undefined, { ref: false })]);
    await this.#hub?.connection.close();
  }

  async #stayConnected(onAttempt: () => void): Promise<void> {
    while (!this.#isClosed) {
      try {
        await this.#serve(onAttempt);
        throw new Error('the connection was lost');
      } catch (error) {
        this.#fault = explain(error, this.membership.url);
      }
      this.isConnected = false;
      onAttempt();
      if (this.#isClosed) return;
      this.#refresh();
      await sleep(this.#retryMs, undefined, { ref: false });
      this.#retryMs = Math.min(2 * this.#retryMs, RETRY_MS.most);
    }
  }

  /** Connects, and exchanges mail until that connection ends. */
  async #serve(onConnected: () => void): Promise<void> {
    const { membership } = this;
    await using hub = await connectTo(membership, membership.station);
    if (this.#isClosed) return;
    this.#hub = hub;
    const store = await new Objm(hub.connection).open(FILES_BUCKET);
    // Two crews under one address would each take a part of its mail.
    const conflict = await claim(hub, membership, this.machine);
    if (conflict) throw new Refused(conflict);
    if (this.#isClosed) return;
    // A bucket that holds our own entry is never empty, so the watch is sure to say when it has caught up.
    const { failed } = await this.#presenceWriter.start(hub);
    const ended = Promise.race([failed, hub.connection.closed()]);
    let watching: Promise<void> | undefined;
    const caughtUp = new Promise<void>((resolve) => (watching = this.#watch(hub, resolve)));
    if (await Promise.race([caughtUp, watching?.then(() => true), ended.then(() => true)])) return;

    this.isConnected = true;
    this.#fault = undefined;
    this.#refresh();
    const session = { ...this.parts, hub, store, membership };
    const unknown = (key: string) => (this.revisionOf(key) ? undefined : this.describeUnknown(key));
    using outbox = new Outbox(session, unknown, this.#explain);
    this.#outbox = outbox;
    const began = performance.now();
    onConnected();
    try {
      await Promise.race([ended, watching, new Receiver(session, outbox).run((station) => this.#drop(station))]);
    } finally {
      // A fault that comes right after each connection must not make this spin.
      if (performance.now() - began > this.#retryMs) this.#retryMs = RETRY_MS.first;
    }
  }

  async #watch({ presence }: Hub, onCaughtUp: () => void): Promise<void> {
    const directory = new PeerDirectory(this.membership);
    for await (const entry of await presence.watch()) {
      const { station } = this.membership;
      if (entry.key === claimKey(station) && isTaken(entry, this.machine)) throw new Refused(describeTaken(station));
      const returned = directory.take(entry);
      if (returned && this.isConnected) this.#outbox?.inquire(returned);
      if (entry.isUpdate || entry.delta === 0) {
        this.#directory = directory;
        onCaughtUp();
        if (this.isConnected) this.#refresh();
      }
    }
  }

  #drop(station: string): void {
    this.dropped = `${oneLine(station, 40)} sent a malformed message, which was dropped. Is its crew up to date?`;
    this.onChange();
  }

  /** Most entries are heartbeats, which change nothing. */
  #refresh(): void {
    const { peers } = this;
    const shown = JSON.stringify([peers, this.fault]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const byKey = new Map(peers.map((peer) => [peerKey(peer), peer]));
    const { mailbox } = this.parts.mail;
    for (const message of mailbox.all)
      if (message.remote?.way === 'out')
        mailbox.explain(message, reasonToWait(message, byKey.get(message.remote.crew)));
    this.onChange();
  }

  readonly #explain = (message: Message): void => {
    if (message.remote?.way === 'out')
      this.parts.mail.mailbox.explain(message, reasonToWait(message, this.find(message.remote.crew)));
  };
}

function reasonToWait({ to }: Message, peer: Peer | undefined): string {
  if (!peer?.isOnline) return 'offline';
  const state = peer.members.find(({ name }) => to.endsWith(`:${name}`))?.state;
  if (state === 'idle' || to.endsWith(`:${PERSON.name}`)) return 'on its way';
  return state ?? 'offline';
}
