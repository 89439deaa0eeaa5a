// This crew's link to other machines. Until the crew has joined, the link's code is not even loaded.
import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import { shortHash } from '../../base/paths.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import type { Peer } from '../../protocol/stations.ts';
import { isName } from '../names.ts';
import type { Access } from './access.ts';
import type { Link, Parts } from './link/link.ts';
import { type Membership, machineId, readMembership, saveMembership } from './membership.ts';

export class Stations extends EventEmitter<{ change: [] }> {
  link: Link | undefined;
  readonly #load: () => typeof import('./link/main.ts');
  #startFault: string | undefined;

  constructor(
    private readonly parts: Parts,
    findBundle: (name: string) => string,
  ) {
    super();
    this.#load = () => createRequire(import.meta.url)(findBundle('stations.cjs'));
  }

  get peers(): Peer[] {
    return this.link?.peers ?? [];
  }

  /** A fault that only the person can mend. */
  get fault(): string | undefined {
    return this.#startFault ?? this.link?.refusal;
  }

  start(): void {
    try {
      const membership = readMembership(this.parts.project);
      if (membership) this.#open(membership);
    } catch (error) {
      // The server starts without the link, so that local work goes on.
      this.#startFault = messageOf(error);
    }
  }

  require(): Link {
    if (this.link) return this.link;
    throw new CrewError(this.#startFault ?? 'This crew has not joined other stations. See crew station join --help.');
  }

  /** Joining again under the same name changes the address or the credentials, and keeps what is queued. */
  async join(access: Access, station: string, isForced: boolean): Promise<void> {
    const { project } = this.parts;
    const known = this.link?.membership;
    if (known && known.station !== station)
      throw new CrewError(`This crew has joined as ${known.station}. Run crew station leave first.`);
    const { crew = project.name, secret = randomBytes(32).toString('hex'), forgotten = {} } = known ?? {};
    if (!isName(crew)) throw new CrewError(`"${crew}" cannot be part of an address. Run crew rename first.`);
    const membership = { ...access, station, crew, place: shortHash(project.stateDir), secret, forgotten };
    await this.#load().enrol(membership, machineId(), isForced).catch(rethrow);
    saveMembership(project, membership);
    await this.link?.close();
    this.#open(membership);
  }

  async leave(): Promise<boolean> {
    const link = this.require();
    saveMembership(this.parts.project, null);
    this.link = undefined;
    await link.close();
    this.parts.mail.outgoing.giveUpAll('this crew left the stations');
    this.emit('change');
    return this.#load().withdraw(link.membership, machineId());
  }

  prepare(access: Access, stations: string[]): Promise<void> {
    return this.#load().prepare(access, stations).catch(rethrow);
  }

  /** Hides another crew from this crew until it connects again. No station may delete another station's presence. */
  forget(key: string): void {
    const link = this.require();
    const revision = link.revisionOf(key);
    // A crew that has left is in no list, but mail may still wait for it.
    const isKnown = revision !== undefined || (link.isConnected && this.parts.mail.mailbox.lastSeq('out', key) > 0);
    if (!isKnown) throw new CrewError(link.describeUnknown(key));
    if (link.find(key)?.isOnline) throw new CrewError(`${key} is running. Stop it there first.`, 'failed');
    if (revision !== undefined) link.membership.forgotten[key] = revision;
    saveMembership(this.parts.project, link.membership);
    this.parts.mail.outgoing.giveUpAll(`${key} was deleted`, key);
    this.emit('change');
  }

  dismissDropped(): void {
    this.require().dropped = undefined;
    this.emit('change');
  }

  #open(membership: Membership): void {
    this.#startFault = undefined;
    this.link = new (this.#load().Link)(membership, machineId(), this.parts, () => this.emit('change'));
    this.emit('change');
  }
}

/** The link's bundle has a CrewError of its own, which this one would not recognise. */
function rethrow(error: Partial<CrewError>): never {
  throw new CrewError(messageOf(error), error.kind ?? 'unreachable');
}
