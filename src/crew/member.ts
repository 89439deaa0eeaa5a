import { EventEmitter } from 'node:events';
import type { Adapter, ReadRule } from '../clients/adapter.ts';
import type { MemberInfo, State } from '../protocol/members.ts';
import { oneLine } from '../protocol/text.ts';
import type { Environment } from '../protocol/wire.ts';
import type { Pane } from '../pty/pane.ts';
import { LimitTracker } from './limits/limit-tracker.ts';
import type { RosterEntry } from './roster.ts';
import type { Reading } from './state.ts';
import { StateTracker } from './state-tracker.ts';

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

/** A program that crew runs in a pane, with its roster entry and its state. */
export class Member extends EventEmitter<MemberEvents> {
  readonly limits = new LimitTracker(this, () => this.#update());
  readonly startedAt = performance.now();
  /** Counts the times that the member has been seen to be anything but idle. */
  turns = 0;
  isGone = false;
  /** False from the end of a turn, or of the program, until the person has looked. */
  isSeen = true;
  readonly #tracker: StateTracker;
  #reading: Reading = { state: 'starting' };
  #since = Date.now();
  #changedAt = performance.now();
  #hadDraft = false;

  constructor(
    public entry: RosterEntry,
    readonly adapter: Adapter,
    readonly pane: Pane,
    /** The environment that the member was launched with, before its adapter's additions. */
    readonly env: Environment,
    readonly readRule?: ReadRule,
  ) {
    super();
    this.setMaxListeners(0);
    this.#tracker = new StateTracker(pane, adapter, () => this.#update());
    pane.guard.isDialogOpen = () => this.state === 'blocked' || this.limits.isAsking;
    pane.on('input', () => this.#takeInput());
    pane.on('output', () => this.emit('activity'));
  }

  get name(): string {
    return this.entry.name;
  }

  get state(): State {
    return this.#reading.state;
  }

  /** For time-outs. Unlike `info.since`, it ignores a clock that is set and a machine that sleeps. */
  get msInState(): number {
    return performance.now() - this.#changedAt;
  }

  get hasCrashed(): boolean {
    const { exit } = this.pane;
    // A shell's exit code is that of the person's last command.
    return exit !== undefined && (exit.signal !== 0 || (exit.code !== 0 && this.adapter.kind !== 'shell'));
  }

  get hasReported(): boolean {
    return this.#tracker.hasReported;
  }

  get info(): MemberInfo {
    const { name, client, cwd, backend = 'embedded', role = null, persona = null, permissions, slot } = this.entry;
    const { state } = this.#reading;
    const pid = this.pane.exit ? null : this.pane.pid;
    const detail = this.#reading.detail ? oneLine(this.#reading.detail) : null;
    const outcome = (!this.isSeen && this.#reading.outcome) || null;
    return {
      name,
      client,
      state,
      pid,
      cwd,
      backend,
      role,
      task: null,
      persona,
      detail,
      resetsAt: this.#reading.resetsAt ?? null,
      outcome,
      exitCode: this.pane.exit && (this.pane.exit.signal ? 128 + this.pane.exit.signal : this.pane.exit.code),
      since: this.#since,
      permissions,
      slot,
    };
  }

  reportHook(reading?: Reading): void {
    this.#tracker.takeHook(reading);
    if (reading) this.limits.takeReport(reading);
    this.#update();
  }

  markSeen(): void {
    if (this.isSeen) return;
    this.isSeen = true;
    this.emit('change');
  }

  /** Looks at the evidence again, for a caller that is about to act on the state. */
  refresh(): void {
    this.#update(true);
  }

  /** Waits until the condition holds. False if time runs out, the member is removed or the signal is aborted first. */
  until(condition: () => boolean, timeoutMs?: number, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve, reject) => {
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
  }

  dispose(): void {
    this.isGone = true;
    this.emit('activity');
    this.removeAllListeners();
    this.#tracker.dispose();
    this.limits.dispose();
    this.pane.dispose();
  }

  /** A program has no hook for its prompts, and its turn may be too short to be seen. */
  #takeInput(): void {
    const { hasDraft } = this.pane.guard;
    const isPrompt = this.#hadDraft && !hasDraft && this.adapter.kind === 'program';
    this.#hadDraft = hasDraft;
    if (isPrompt) this.limits.moveOn();
    if (isPrompt && this.state === 'limited') this.#update();
    this.emit('activity');
  }

  #update(isQuiet = false): void {
    const last = this.#reading;
    const next = this.limits.review(this.#tracker.read());
    // A client that reports plain `idle` after `done` has not undone its turn.
    const isSame =
      next.state === last.state &&
      next.resetsAt === last.resetsAt &&
      (next.state === 'idle' ? !next.outcome || next.outcome === last.outcome : next.detail === last.detail);
    if (!isSame) {
      if (next.state !== last.state) [this.#since, this.#changedAt] = [Date.now(), performance.now()];
      // The screen and the hook word the same question differently, and come at different times.
      const isReworded = next.state === 'blocked' && last.state === 'blocked' && !this.pane.status.current?.message;
      if ((next.state !== 'idle' && !isReworded) || next.outcome) this.turns++;
      this.isSeen = !next.outcome && next.state !== 'exited';
      this.#reading = next;
      this.pane.guard.flush();
      this.emit('change');
    }
    if (!isSame || !isQuiet) this.emit('activity');
  }
}
