import { EventEmitter } from 'node:events';
import type { KeptMap } from '../base/kept.ts';
import { log } from '../base/log.ts';
import { CrewError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { didYouMean } from '../protocol/suggest.ts';
import { oneLine } from '../protocol/text.ts';
import { endTrees, type Tree } from '../pty/process-tree.ts';
import type { Externals } from './externals.ts';
import type { Launcher, Start } from './launcher.ts';
import type { Member } from './member.ts';
import { checkName, LEAD_NAME, nameKey } from './names.ts';
import { newToken, type Roster, type RosterEntry } from './roster.ts';

export type Wanted = Omit<RosterEntry, 'slot' | 'token'> & Partial<Pick<RosterEntry, 'slot' | 'token'>>;

/** The note on a member whose last turn was cut off, until it begins another or the person lets that be. */
export const CUT_OFF = 'cut off';

interface MembersEvents {
  change: [];
  /** A member's role or task has changed. */
  reassigned: [];
  /** `isNew` is false for a member that an earlier server started. */
  joined: [member: Member, isNew: boolean];
  /** A member's pane is about to close. */
  leaving: [Member];
  /** A member's processes have ended, so its transcript is complete. */
  ended: [entry: RosterEntry, wasInTurn: boolean];
  released: [name: string, keepsMail: boolean];
}

/** The crew's members. An exited member stays, with its last screen, until it is released, resumed or summoned anew. */
export class Members extends EventEmitter<MembersEvents> {
  readonly #members = new Map<string, Member>();
  /** Members that are waiting to start. Each holds its name and slot already. */
  readonly #arriving = new Map<string, RosterEntry>();
  /** The starts that are under way. A client may run its first hook before its pane is known here. */
  readonly #opening = new Set<Promise<unknown>>();
  /** Process trees that are being ended. */
  #ending = 0;
  #isStopping = false;

  constructor(
    readonly roster: Roster,
    readonly externals: Externals,
    private readonly launcher: Launcher,
    /** By token, the process trees that are being ended, so that the next server can finish that. */
    readonly ending: KeptMap<Tree>,
  ) {
    super();
    externals.on('change', () => this.emit('change'));
    externals.on('left', (name) => this.emit('released', name, true));
  }

  /** By slot. */
  get all(): Member[] {
    return [...this.#members.values()].sort((a, b) => a.entry.slot - b.entry.slot);
  }

  /** The members that were ended by `stop` or a reboot, and have not been resumed. */
  get stopped(): RosterEntry[] {
    return this.roster.entries.filter(({ name }) => !this.find(name) && !this.#arriving.has(nameKey(name)));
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

  /** A member's roster entry, whether the member runs or not. */
  entryOf(name: string): RosterEntry {
    return this.roster.find(name) ?? this.get(name).entry;
  }

  isRunning(name: string): boolean {
    return (this.find(name)?.state ?? 'exited') !== 'exited';
  }

  describeUnknown(name: string): string {
    if (this.externals.find(name))
      return `${name} is external: it runs in a terminal of its own, which crew can neither read nor type into.`;
    if (this.roster.find(name)) return `${name} is stopped. Bring it back with crew resume.`;
    const names = this.all.map((known) => known.name);
    const hint = didYouMean(name, names) || (names.length > 0 ? ' See crew list.' : ' Start one with crew summon.');
    return `No member is named "${oneLine(name, 60)}".${hint}`;
  }

  withToken(token: string | undefined): Member | undefined {
    return this.all.find(({ entry }) => entry.token === token);
  }

  /** `lastCheck` runs just before the start, when nothing else can come between. */
  async summon(wanted: Wanted, start: Start, lastCheck?: () => void): Promise<Member> {
    checkName(wanted.name);
    const key = nameKey(wanted.name);
    const sleeper = start.isResuming && this.find(key)?.state === 'asleep';
    if (this.#arriving.has(key) || (this.isRunning(key) && !sleeper)) {
      throw new CrewError(`The name "${wanted.name}" is taken. Choose another, or release that member first.`);
    }
    const entry = {
      token: newToken(),
      ...wanted,
      isInTurn: undefined,
      slot: this.#chooseSlot(key, wanted.slot, start.firstSlot),
    };
    this.#arriving.set(key, entry);
    try {
      const notes = wanted.isInTurn ? () => [[CUT_OFF, true] as const] : start.notes;
      const launch = await this.launcher.prepare(entry, { ...start, notes });
      // What an earlier launch left running must not work beside the new one.
      const former = this.roster.find(key);
      const isReattaching = start.isResuming && entry.backend === 'tmux' && !this.find(key);
      if (former && !isReattaching) await (sleeper ? this.endProcesses([former]) : this.#end([former]));
      if (this.#isStopping) throw new CrewError('The crew is stopping. Try again in a moment.', 'unreachable');
      if (start.isResuming && !this.roster.find(key))
        throw new CrewError(`${entry.name} was released meanwhile.`, 'failed');
      lastCheck?.();
      // A summoned member replaces an external member of the same name.
      this.externals.remove(this.externals.all.filter(({ name }) => nameKey(name) === key));
      const opening = this.#open(key, entry, launch);
      this.#opening.add(opening);
      return await opening.finally(() => this.#opening.delete(opening));
    } finally {
      this.#arriving.delete(key);
      this.emit('change');
    }
  }

  /** Resolves when every pane that has been asked for is a member's. */
  async opened(): Promise<void> {
    await Promise.allSettled(this.#opening);
  }

  /** Takes over a member that an earlier server started. */
  adopt(member: Member): void {
    this.#admit(member, false);
  }

  /** Changes what the roster holds about a member, running or not. */
  amend(name: string, change: Partial<RosterEntry>): void {
    const entry = { ...this.entryOf(name), ...change };
    this.roster.put(entry);
    const member = this.find(name);
    if (member) member.entry = entry;
    if ('role' in change || 'task' in change) this.emit('reassigned');
    this.emit('change');
  }

  /** Takes members off the roster, running or not, and ends their processes. */
  async release(entries: readonly RosterEntry[], keepsMail = false): Promise<void> {
    if (this.#opening.size > 0) await this.opened();
    this.roster.remove(entries.map(({ name }) => name));
    const ending = this.#end(entries);
    for (const { name } of entries) this.emit('released', name, keepsMail);
    await ending;
  }

  /** Ends everyone. The roster keeps them. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.opened();
    await this.#end(this.roster.entries);
  }

  /** Ends these members' processes, and leaves the members as they are. */
  async endProcesses(entries: readonly RosterEntry[]): Promise<void> {
    const trees = entries.map(({ name, token }) => {
      const pane = this.find(name)?.pane;
      const tree = { leader: pane?.exit ? undefined : pane?.pid, marker: `CREW_TOKEN=${token}` };
      this.ending.set(token, tree);
      return tree;
    });
    await endTrees(trees);
    for (const { token } of entries) this.ending.delete(token);
  }

  async #open(key: string, entry: RosterEntry, launch: () => Promise<Member>): Promise<Member> {
    const earlier = this.roster.find(key);
    this.roster.put(entry);
    const member = await launch().catch((error) => {
      if (earlier) this.roster.put(earlier);
      else this.roster.remove([key]);
      throw error;
    });
    member.entry = this.roster.find(key) ?? entry;
    this.#remove(key);
    this.#admit(member, true);
    return member;
  }

  #admit(member: Member, isNew: boolean): void {
    this.#members.set(nameKey(member.name), member);
    member.on('change', () => {
      this.#keepState(member);
      this.emit('change');
    });
    this.emit('joined', member, isNew);
    member.refresh();
  }

  #remove(name: string): void {
    const member = this.find(name);
    if (!member) return;
    this.emit('leaving', member);
    this.#members.delete(nameKey(name));
    member.dispose();
    member.notes.clear();
  }

  /** Stores what `resume` needs after a reboot: a turn that is under way, and a limit that must be waited for. */
  #keepState({ name, state, info, entry, notes }: Member): void {
    if (!['limited', 'idle', 'working'].includes(state)) return;
    if (state === 'working') notes.delete(CUT_OFF);
    const limitedUntil = state === 'limited' ? (info.resetsAt ?? 0) : undefined;
    const isInTurn = state === 'working' || undefined;
    try {
      if (limitedUntil !== entry.limitedUntil || isInTurn !== entry.isInTurn)
        this.amend(name, { limitedUntil, isInTurn });
    } catch (error) {
      // The roster cannot be written. The member's state must change all the same.
      log(error);
    }
  }

  async #end(entries: readonly RosterEntry[]): Promise<void> {
    const working = entries.filter(({ name }) => this.find(name)?.state === 'working');
    const ending = this.endProcesses(entries);
    for (const { name } of entries) this.#remove(name);
    this.#ending++;
    this.emit('change');
    try {
      await ending;
    } finally {
      for (const entry of entries) this.emit('ended', entry, working.includes(entry));
      this.#ending--;
      this.emit('change');
    }
  }

  /** A stopped member keeps its slot, so that it can come back to it. */
  #chooseSlot(key: string, wanted: number | undefined, first = 1): number {
    const others = [...this.roster.entries, ...this.#arriving.values()].filter(({ name }) => nameKey(name) !== key);
    const slots = Array.from({ length: LIMITS.members }, (_, index) => index + 1);
    const free = slots.filter((slot) => !others.some((entry) => entry.slot === slot));
    if (free.length === 0)
      throw new CrewError(`A crew is limited to ${LIMITS.members} members, stopped ones included. Release one first.`);
    if (wanted === undefined) return this.roster.find(key)?.slot ?? free.find((slot) => slot >= first) ?? free[0]!;
    if (free.includes(wanted)) return wanted;
    throw new CrewError(
      `Slot ${wanted} ${slots.includes(wanted) ? 'is taken' : 'does not exist'}. The first free one is ${free[0]}.`,
    );
  }
}
