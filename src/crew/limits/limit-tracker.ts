import type { Failure } from '../../clients/adapter.ts';
import type { Status } from '../../pty/status.ts';
import type { Member } from '../member.ts';
import type { Reading } from '../state.ts';
import { Failures } from './failures.ts';
import { describeTime, limitIn } from './limit.ts';
import { HOUR, MINUTE } from './reset-time.ts';

/** The pause doubles with each try that hits the limit again. */
const PAUSE_MS = { first: MINUTE, longest: HOUR };
/** This many tries take a little over a day, and so outlast a daily quota. */
const MAX_TRIES = 30;
/** Timers stand still while the machine sleeps, so a long wait keeps looking at the clock. */
const CLOCK_CHECK_MS = 10_000;
const REASON_CHECK_MS = 25;

/** Holds a member `limited` from the turn that a limit has ended until it is time to go on. */
export class LimitTracker {
  /** The member is `limited` with a dialog open, which only the person answers. */
  isAsking = false;
  readonly #failures: Failures;
  /** The reading that replaces the client's own until its next turn, and the status report that it replaces. */
  #override: { reading: Reading; status?: Status } | undefined;
  /** How often the member has been told to go on since the model last answered. */
  #tries = 0;
  #triedAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly member: Member,
    private readonly onChange: () => void,
    /** What an earlier server last made of this member. */
    former?: Reading,
  ) {
    const hasFailed = former?.outcome === 'failed';
    this.#failures = new Failures(member, hasFailed);
    if (hasFailed) this.#setOverride(former);
  }

  /** The reading to show in place of the client's own. */
  review(reading: Reading): Reading {
    // A shell takes no messages, so it could never be told to go on.
    if (this.member.adapter.kind === 'shell') return reading;
    const asked = reading.isAboutLimit && limitIn({ text: reading.detail ?? '' }, this.member.env.TZ);
    this.isAsking = Boolean(asked);
    if (asked) return { state: 'limited', detail: reading.detail, resetsAt: asked.reset?.at };
    const { state, resetsAt } = reading;
    const status = this.member.pane.status;
    // A program need not report `working` before `done`.
    const isDoneAnew = this.#override && status?.state === 'done' && status !== this.#override.status;
    if (state === 'working' || state === 'exited' || isDoneAnew) {
      this.#setOverride(undefined);
      this.#failures.beginTurn();
    }
    // The client is waiting within its turn, and will try again by itself.
    if (state === 'limited') return { ...reading, detail: resetsAt ? `until ${describeTime(resetsAt)}` : undefined };
    if (state === 'working' || state === 'blocked' || state === 'exited') return reading;

    const failure = this.#failures.next(reading);
    if (failure === 'pending') {
      this.#after(REASON_CHECK_MS, this.onChange);
      return { state: 'working' };
    }
    if (failure) this.#handleFailure(failure);
    else if (!this.#override && state === 'idle') this.#tries = 0;
    const shown = this.#override?.reading;
    return shown && (state === 'idle' || shown.state === 'limited') ? shown : reading;
  }

  takeReport({ failure }: Reading): void {
    this.#failures.takeReport(failure);
  }

  /** The model has answered. */
  noteProgress(): void {
    this.#tries = 0;
  }

  /** A prompt or a new conversation has taken the place of whatever a limit interrupted. */
  moveOn(isByMail = false): void {
    if (!isByMail) this.member.emit('movedOn');
    this.#failures.forget();
    if (this.#override?.reading.state === 'limited') this.#setOverride({ state: 'idle' });
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  #handleFailure(failure: Failure): void {
    const limit = limitIn(failure, this.member.env.TZ);
    const now = Date.now();
    // Without hooks, the only sign that the last try worked is that it was long ago.
    if (now - this.#triedAt > HOUR) this.#tries = 0;
    const reset = limit?.reset && limit.reset.at > now - MINUTE ? limit.reset : undefined;
    const overAt = reset ? reset.at + (reset.isRounded ? MINUTE : 0) : 0;
    const pauseEnd = now + Math.min(PAUSE_MS.first * 2 ** this.#tries, PAUSE_MS.longest);
    // A client that keeps naming a time a few seconds away gets the growing pause too.
    const isTrusted = reset && (this.#tries === 0 || overAt >= pauseEnd);
    if (!limit || (!isTrusted && this.#tries >= MAX_TRIES)) {
      this.#setOverride({ state: 'idle', outcome: 'failed', detail: failure.text });
      return;
    }
    const detail = isTrusted ? `until ${describeTime(reset.at)}` : `next try at ${describeTime(pauseEnd)}`;
    this.#setOverride({ state: 'limited', detail, resetsAt: reset?.at });
    this.#waitUntil(isTrusted ? overAt : pauseEnd);
  }

  #waitUntil(time: number): void {
    this.#after(Math.min(time - Date.now(), CLOCK_CHECK_MS), () => {
      if (Date.now() < time) return this.#waitUntil(time);
      this.#tries++;
      this.#triedAt = Date.now();
      // This queues the message to go on first, so that the member is never seen idle without mail.
      this.member.emit('limitOver');
      this.moveOn(true);
      this.onChange();
    });
  }

  #setOverride(reading: Reading | undefined): void {
    clearTimeout(this.#timer);
    this.#override = reading && { reading, status: this.member.pane.status };
  }

  #after(delayMs: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, Math.max(delayMs, 0));
  }
}
