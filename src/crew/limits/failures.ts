import { attempt } from '../../base/attempt.ts';
import { readPart } from '../../base/files.ts';
import type { Failure } from '../../clients/adapter.ts';
import type { Member } from '../member.ts';
import type { Reading } from '../state.ts';

/** A client reports a failed turn a moment before its transcript or its plugin has the reason. */
const REASON_MS = 1000;
/** How many characters before a limit message are kept, to recognise the same message later. */
const CONTEXT_LENGTH = 200;
/** A transcript's record of an error is short, and near the end. */
const TAIL_BYTES = 128 * 1024;

/** Finds out why a member's turn has failed, once for each turn. */
export class Failures {
  /** Older records of the transcript are of other turns. */
  #since: number;
  #reported: Failure | undefined;
  #stage: 'running' | 'ended' | 'explained' = 'ended';
  #failedAt: number | undefined;
  /** Before the first prompt, a limit message on screen is only the history of a resumed conversation. */
  #hasBeenPrompted = false;
  #hasBeenIdle = false;

  constructor(
    private readonly member: Member,
    isExplained: boolean,
  ) {
    if (isExplained) this.#stage = 'explained';
    this.#since = member.info.since;
    if (member.state === 'working') this.beginTurn();
  }

  /** Takes the latest hook's failure, if any. A hook may arrive after the screen has shown the turn's end. */
  takeReport(failure: Failure | undefined): void {
    this.#reported = failure;
    if (this.#stage === 'ended') this.#stage = 'running';
  }

  beginTurn(): void {
    this.#stage = 'running';
    this.#failedAt = undefined;
    this.#hasBeenPrompted = true;
  }

  /** Ignores all that the transcript has recorded until now. */
  forget(): void {
    this.#since = Date.now();
  }

  /** For a member that is not working: a failure not returned yet, or `pending` while its reason is awaited. */
  next({ state, outcome, detail }: Reading): Failure | 'pending' | undefined {
    const { adapter, pane } = this.member;
    const failure = this.#onScreen() ?? (state === 'idle' ? this.#limitOfLastLaunch() : undefined);
    if (failure) return this.#explain(failure);
    if (state !== 'idle' || this.#stage === 'explained') return undefined;
    if (outcome !== 'failed') {
      // Without OSC 7501, some clients end a failed turn as they end any other.
      const recorded = this.#stage === 'running' && !pane.status ? this.#recorded() : undefined;
      this.#stage = 'ended';
      return recorded && this.#explain(recorded);
    }
    const reason = this.#reported ?? this.#recorded();
    this.#failedAt ??= performance.now();
    const mayFollow = (adapter.hasPlugin || adapter.failureIn) && performance.now() - this.#failedAt < REASON_MS;
    return !reason && mayFollow ? 'pending' : this.#explain(reason ?? { text: detail ?? '' });
  }

  #explain(failure: Failure): Failure {
    this.#stage = 'explained';
    return failure;
  }

  #limitOfLastLaunch(): Failure | undefined {
    const until = this.#hasBeenIdle ? undefined : this.member.entry.limitedUntil;
    this.#hasBeenIdle = true;
    if (until === undefined) return undefined;
    return { text: '', isLimit: true, resetsAt: until > 0 ? Math.max(until, Date.now()) : undefined };
  }

  #recorded(): Failure | undefined {
    const { adapter, entry } = this.member;
    return entry.transcript ? adapter.failureIn?.(recordsSince(entry.transcript, this.#since)) : undefined;
  }

  /** A limit message stays on screen afterwards, and may scroll or wrap anew. The text before it identifies it. */
  #onScreen(): Failure | undefined {
    const { adapter, pane, notes } = this.member;
    this.#hasBeenPrompted ||= pane.isHeld || Number.isFinite(pane.lastInputAt);
    const shown = pane.isMidFrame ? undefined : adapter.limitOn?.(pane.view);
    if (!shown) return undefined;
    const context = shown.before.replace(/\s/g, '').slice(-CONTEXT_LENGTH) + shown.text.replace(/\s/g, '');
    if (notes.get<string>('limit shown')?.endsWith(context)) return undefined;
    notes.set('limit shown', context);
    return this.#hasBeenPrompted ? { text: shown.text, isLimit: true } : undefined;
  }
}

/** The last records of a transcript, from this time on. None when it cannot be read. */
function recordsSince(path: string, since: number): unknown[] {
  const lines = readPart(path, -TAIL_BYTES, TAIL_BYTES).split('\n');
  // The first line is cut off, and the last may be unfinished.
  return lines
    .map((line) => attempt(() => JSON.parse(line)))
    .filter((record) => Date.parse(record?.timestamp) >= since);
}
