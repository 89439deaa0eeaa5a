import { EventEmitter } from 'node:events';
import { CrewError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { didYouMean } from '../protocol/suggest.ts';
import { oneLine } from '../protocol/text.ts';
import { endTrees } from '../pty/process-tree.ts';
import type { Adapter } from './clients/adapter.ts';
import type { Place } from './clients/registry.ts';
import type { Launcher } from './launcher.ts';
import type { Member } from './member.ts';
import { checkName, LEAD_NAME, nameKey } from './names.ts';
import type { Roster, RosterEntry } from './roster.ts';

interface MembersEvents {
  change: [];
  joined: [Member];
  released: [name: string];
}

/** Who is here. An exited member stays, with its last screen, until it is released or its name is summoned again. */
export class Members extends EventEmitter<MembersEvents> {
  readonly roster: Roster;
  readonly #launcher: Launcher;
  readonly #members = new Map<string, Member>();
  /** Those who wait for their turn to start hold a name and a slot already. */
  readonly #arriving = new Map<string, RosterEntry>();
  /** Process trees that are being ended. */
  #ending = 0;
  #isStopping = false;

  constructor(roster: Roster, launcher: Launcher) {
    super();
    this.roster = roster;
    this.#launcher = launcher;
  }

  /** By slot. */
  get all(): Member[] {
    return [...this.#members.values()].sort((a, b) => a.entry.slot - b.entry.slot);
  }

  get isEmpty(): boolean {
    return this.#members.size + this.#arriving.size + this.#ending === 0;
  }

  get lead(): Member | undefined {
    const running = this.all.filter(({ state }) => state !== 'exited');
    return (
      running.find(({ entry }) => entry.role === 'coordinator') ??
      running.find(({ name }) => nameKey(name) === LEAD_NAME)
    );
  }

  find(name: string): Member | undefined {
    return this.#members.get(nameKey(name));
  }

  get(name: string): Member {
    const member = this.find(name);
    if (member) return member;
    throw new CrewError(this.describeUnknown(name));
  }

  describeUnknown(name: string): string {
    const names = this.all.map((known) => known.name);
    const hint = didYouMean(name, names) || (names.length > 0 ? ' See crew list.' : ' Start one with crew summon.');
    return `No member is named "${oneLine(name, 60)}".${hint}`;
  }

  withToken(token: string | undefined): Member | undefined {
    return token ? this.all.find((member) => member.token === token) : undefined;
  }

  async summon(wanted: Omit<RosterEntry, 'slot'> & { slot?: number }, adapter: Adapter, place: Place): Promise<Member> {
    checkName(wanted.name);
    const key = nameKey(wanted.name);
    const former = this.#members.get(key);
    if (this.#arriving.has(key) || (former && former.state !== 'exited')) {
      throw new CrewError(`The name "${wanted.name}" is taken. Choose another, or release that member first.`);
    }
    const entry = { ...wanted, slot: this.#chooseSlot(key, wanted.slot) };
    this.#arriving.set(key, entry);
    try {
      const start = await this.#launcher.prepare(entry, adapter, place);
      if (former && this.#members.get(key) === former) await this.#end([former]);
      if (this.#isStopping) throw new CrewError('The crew is stopping. Summon again in a moment.', 'unreachable');
      return this.#admit(key, entry, start);
    } finally {
      this.#arriving.delete(key);
      this.emit('change');
    }
  }

  /** Changes what the roster holds about a member. */
  amend(member: Member, change: Partial<RosterEntry>): void {
    const entry = { ...member.entry, ...change };
    this.roster.put(entry);
    member.entry = entry;
    this.emit('change');
  }

  /** Takes a member off the roster, running or not, and ends its processes. */
  async release(name: string): Promise<string> {
    const entry = this.roster.find(name) ?? this.get(name).entry;
    const member = this.find(name);
    this.roster.remove(name);
    const ending = this.#end(member ? [member] : []);
    this.emit('released', entry.name);
    await ending;
    return entry.name;
  }

  /** Ends everyone. The roster keeps them. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.#end(this.all);
  }

  #admit(key: string, entry: RosterEntry, start: () => Member): Member {
    const earlier = this.roster.find(entry.name);
    this.roster.put(entry);
    let member: Member;
    try {
      member = start();
    } catch (error) {
      if (earlier) this.roster.put(earlier);
      else this.roster.remove(entry.name);
      throw error;
    }
    this.#members.set(key, member);
    member.on('change', () => this.emit('change'));
    this.emit('joined', member);
    return member;
  }

  async #end(members: Member[]): Promise<void> {
    const trees = members.map(({ pane, token }) => ({
      leader: pane.exit ? undefined : pane.pid,
      marker: `CREW_TOKEN=${token}`,
    }));
    for (const member of members) {
      this.#members.delete(nameKey(member.name));
      member.dispose();
    }
    this.emit('change');
    this.#ending++;
    try {
      await endTrees(trees);
    } finally {
      this.#ending--;
      this.emit('change');
    }
  }

  #chooseSlot(key: string, wanted: number | undefined): number {
    const others = [...this.all.map(({ entry }) => entry), ...this.#arriving.values()].filter(
      ({ name }) => nameKey(name) !== key,
    );
    if (others.length >= LIMITS.members) {
      throw new CrewError(`A crew is limited to ${LIMITS.members} members. Release one first.`);
    }
    const slots = Array.from({ length: LIMITS.members }, (_, index) => index + 1);
    const free = slots.filter((slot) => !others.some((entry) => entry.slot === slot));
    if (wanted === undefined) return free.find((slot) => slot === this.roster.find(key)?.slot) ?? free[0]!;
    if (free.includes(wanted)) return wanted;
    throw new CrewError(
      `Slot ${wanted} is not free. Slots go from 1 to ${LIMITS.members}; the first free one is ${free[0]}.`,
    );
  }
}
