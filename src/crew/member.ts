import { EventEmitter } from 'node:events';
import type { KeptMap } from '../base/kept.ts';
import type { Adapter, Launched, ReadRule } from '../clients/adapter.ts';
import type { MemberInfo, State } from '../protocol/members.ts';
import { oneLine } from '../protocol/text.ts';
import type { Environment } from '../protocol/wire.ts';
import type { RemotePane } from '../pty/remote/remote-pane.ts';
import { LimitTracker } from './limits/limit-tracker.ts';
import type { RosterEntry } from './roster.ts';
import type { Reading } from './state.ts';
import { StateTracker } from './state-tracker.ts';

/** How old the server's picture of a pane may be, while its screen can change the state and while it cannot. */
const REPORT_MS = { watched: 100, unwatched: 3000 };

/** A note whose key begins with this is about the conversation and not the process, so it lasts through sleep. */
export const LASTING = 'lasting ';

/** A note that is set at the launch, so that a member which an earlier version started is not waited for. */
export const LACKS_TOOLS = 'lacks tools';

interface MemberEvents {
  /** The member's state, or anything else in `info`, has changed. */
  change: [];
  /** Anything at all: output, input, a report. */
  activity: [];
  /** The member is about to be idle again after a limit. */
  limitOver: [];
  /** The member has had a prompt that is not mail, or its conversation was cleared. */
  movedOn: [];
}

interface Progress {
  reading: Reading;
  since: number;
  turns: number;
  isSeen: boolean;
}

/** A program that crew runs in a pane, with its roster entry and its state. */
export class Member extends EventEmitter<MemberEvents> {
  readonly limits: LimitTracker;
  readonly startedAt = performance.now();
  isGone = false;
  /** Counts the reports of the pane that had output. */
  outputs = 0;
  readonly #tracker: StateTracker;
  #progress: Progress;
  #changedAt: number;
  #waits = 0;
  #signOfLifeAt = performance.now();
  #isLifeAwaited = false;

  constructor(
    public entry: RosterEntry,
    readonly adapter: Adapter,
    readonly pane: RemotePane,
    /** What must still be known of this launch when the server is replaced. Any part of crew may add to it. */
    readonly notes: KeptMap<unknown>,
    readonly clientRules: () => Promise<Pick<Launched, 'readRule' | 'restrictsCommand' | 'confinesItself'>>,
  ) {
    super();
    this.setMaxListeners(0);
    this.#progress = notes.get('progress') ?? {
      reading: { state: 'starting' },
      since: Date.now(),
      turns: 0,
      isSeen: true,
    };
    // The last server may have died just as it put the member to sleep.
    if (pane.isFrozen) this.#progress.reading = { state: 'asleep' };
    this.#changedAt = performance.now() - Math.max(0, Date.now() - this.#progress.since);
    this.limits = new LimitTracker(this, () => this.#update(), this.#progress.reading);
    this.#tracker = new StateTracker(pane, adapter, notes, () => this.#update());
    pane.on('submit', (hadDraft) => this.#takeSubmit(hadDraft));
    pane.on('output', () => {
      this.outputs++;
      // An agent client keeps drawing while it hangs. Its tool calls are its signs of life.
      if (adapter.kind !== 'agent' && this.state === 'working') this.noteSignOfLife();
    });
    pane.on('report', () => this.emit('activity'));
    this.#pace(0);
  }

  get name(): string {
    return this.entry.name;
  }

  /** The environment that the member was launched with, before its adapter's additions. */
  get env(): Environment {
    return this.notes.get<Environment>('env') ?? {};
  }

  get state(): State {
    return this.#progress.reading.state;
  }

  /** Counts the times that the member has been seen to be anything but idle. */
  get turns(): number {
    return this.#progress.turns;
  }

  /** False from the end of a turn, or of the program, until the person has looked. */
  get isSeen(): boolean {
    return this.#progress.isSeen;
  }

  /** A dialog is open. The state does not tell, because a dialog about a usage limit leaves it `limited`. */
  get isAsking(): boolean {
    return this.state === 'blocked' || this.limits.isAsking;
  }

  /** For time-outs. Unlike `info.since`, it ignores a clock that is set and a machine that sleeps. */
  get msInState(): number {
    return performance.now() - this.#changedAt;
  }

  /** How long the member has had neither a change of state nor another sign of life. */
  get msWithoutLife(): number {
    return Math.min(this.msInState, performance.now() - this.#signOfLifeAt);
  }

  /** The client has not listed crew's tools yet. A prompt now would begin a turn without them. */
  get lacksTools(): boolean {
    return Boolean(this.notes.get(LACKS_TOOLS));
  }

  get hasCrashed(): boolean {
    const { exit } = this.pane;
    // A shell's exit code is that of the person's last command.
    return this.state === 'exited' && (exit?.signal !== 0 || (exit.code !== 0 && this.adapter.kind !== 'shell'));
  }

  get hasReported(): boolean {
    return this.#tracker.hasReported;
  }

  get info(): MemberInfo {
    const { name, client, cwd, backend = 'embedded', role = null, persona = null, permissions, slot } = this.entry;
    const { reading, since, isSeen } = this.#progress;
    const exit = reading.state === 'exited' ? this.pane.exit : undefined;
    return {
      name,
      client,
      state: reading.state,
      pid: exit || reading.state === 'asleep' ? null : this.pane.pid,
      cwd,
      backend,
      role,
      task: null,
      persona,
      detail: reading.detail ? oneLine(reading.detail) : null,
      resetsAt: reading.resetsAt ?? null,
      outcome: (!isSeen && reading.outcome) || null,
      exitCode: exit && (exit.signal ? 128 + exit.signal : exit.code),
      since,
      permissions,
      slot,
    };
  }

  readonly readRule: ReadRule = async (path) => (await this.clientRules()).readRule?.(path);

  reportHook(reading?: Reading): void {
    this.#tracker.takeHook(reading);
    if (reading) this.limits.takeReport(reading);
    this.#update();
  }

  noteTools(): void {
    if (this.notes.delete(LACKS_TOOLS)) this.emit('activity');
  }

  noteSignOfLife(): void {
    this.#signOfLifeAt = performance.now();
    if (!this.#isLifeAwaited) return;
    this.#isLifeAwaited = false;
    this.emit('change');
  }

  /** Has the next sign of life raise `change`. They are too frequent for each to do so. */
  awaitSignOfLife(): void {
    this.#isLifeAwaited = true;
  }

  markSeen(): void {
    if (!this.isSeen) this.#advance({ isSeen: true });
  }

  /** From now on the member is asleep, whatever its program does. Waking makes a new member. */
  fallAsleep(): void {
    this.#advance({ reading: { state: 'asleep' }, since: Date.now(), isSeen: true });
  }

  /** Judges the evidence again. A caller that is about to act on the state first has the pane `look`. */
  refresh(): void {
    this.#update(true);
  }

  /** Waits until the condition holds. False if time runs out, the member is removed or the signal is aborted first. */
  until(condition: () => boolean, timeoutMs?: number, signal?: AbortSignal): Promise<boolean> {
    const wait = new Promise<boolean>((resolve, reject) => {
      const check = (isLast: boolean) => {
        try {
          const holds = !this.isGone && condition();
          if (!holds && !isLast && !this.isGone) return;
          resolve(holds);
        } catch (error) {
          reject(error);
        }
        clearTimeout(timer);
        this.off('activity', onActivity);
        signal?.removeEventListener('abort', giveUp);
      };
      const onActivity = () => check(false);
      const giveUp = () => check(true);
      const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
      this.on('activity', onActivity);
      signal?.addEventListener('abort', giveUp);
      check(false);
    });
    this.#pace(1);
    return wait.finally(() => this.#pace(-1));
  }

  dispose(): void {
    this.isGone = true;
    this.emit('activity');
    this.removeAllListeners();
    this.#tracker.dispose();
    this.limits.dispose();
    this.pane.close();
  }

  /** A program has no hook for its prompts, and its turn may be too short to be seen. */
  #takeSubmit(hadDraft: boolean): void {
    if (!hadDraft || this.adapter.kind !== 'program') return;
    this.limits.moveOn();
    if (this.state === 'limited') this.#update();
  }

  #update(isQuiet = false): void {
    if (this.state === 'asleep' || this.isGone) return;
    const last = this.#progress.reading;
    const next = this.limits.review(this.#tracker.read());
    // A client that reports plain `idle` after `done` has not undone its turn.
    const isSame =
      next.state === last.state &&
      next.resetsAt === last.resetsAt &&
      (next.state === 'idle' ? !next.outcome || next.outcome === last.outcome : next.detail === last.detail);
    this.pane.setDialogOpen(next.state === 'blocked' || this.limits.isAsking);
    if (!isSame) {
      // The screen and the hook word the same question differently, and come at different times.
      const isReworded = next.state === 'blocked' && last.state === 'blocked' && !this.pane.status?.message;
      const isTurn = (next.state !== 'idle' && !isReworded) || next.outcome;
      this.#advance({
        reading: next,
        since: next.state === last.state ? this.#progress.since : Date.now(),
        turns: this.turns + (isTurn ? 1 : 0),
        isSeen: !next.outcome && next.state !== 'exited',
      });
    }
    this.#pace(0);
    if (!isSame || !isQuiet) this.emit('activity');
  }

  #advance(change: Partial<Progress>): void {
    if (change.reading && change.reading.state !== this.state) this.#changedAt = performance.now();
    this.#progress = { ...this.#progress, ...change };
    this.notes.set('progress', this.#progress);
    this.emit('change');
  }

  /** Whoever waits on the member gets each change of its screen at once. */
  #pace(moreWaits: number): void {
    this.#waits += moreWaits;
    const isWatched = this.#tracker.needsScreen || (this.hasReported && this.state !== 'working');
    if (!this.isGone) this.pane.reportWithin(this.#waits > 0 ? 0 : REPORT_MS[isWatched ? 'watched' : 'unwatched']);
  }
}
