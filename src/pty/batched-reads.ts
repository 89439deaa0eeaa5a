import { setImmediate as nextTurn } from 'node:timers/promises';

const TICK_MS = 100;
/** Batching begins after this long with steady output, and nothing written to the program. */
const CALM_MS = 500;
const STEADY_READS = 4;
/** The kernel holds little more than this for a terminal, and then makes the program wait. */
const MAX_TICK_BYTES = 8 * 1024;
const MAX_SILENT_TICKS = 3;

interface Source {
  pause(): void;
  resume(): void;
  /** Reads all that is waiting, and returns its length. */
  drain(): number;
}

const batched = new Set<BatchedReads>();
let timer: NodeJS.Timeout | undefined;

/**
 * Most of what a busy agent costs is waking up for each of its frames. So terminals that nobody watches, and that only
 * draw, are read together ten times a second. A program that is typed to, or that asks the terminal something, is not.
 */
export class BatchedReads {
  isWatched: () => boolean = () => true;
  #calm = { since: 0, reads: 0, bytes: 0 };
  #silentTicks = 0;

  constructor(private readonly source: Source) {}

  /** Call for each read that was not batched. */
  noteRead(length: number): void {
    const calm = this.#calm;
    const elapsed = performance.now() - calm.since;
    calm.bytes += length;
    calm.reads++;
    if (elapsed < CALM_MS) return;
    const isSteady = calm.reads >= STEADY_READS && calm.bytes / elapsed < MAX_TICK_BYTES / TICK_MS;
    this.stop();
    if (!isSteady || this.isWatched()) return;
    this.source.pause();
    batched.add(this);
    timer ??= setInterval(BatchedReads.#tick, TICK_MS);
  }

  /** Brings the screen up to date. */
  catchUp(): void {
    if (batched.has(this)) this.source.drain();
  }

  stop(): void {
    this.#calm = { since: performance.now(), reads: 0, bytes: 0 };
    this.#silentTicks = 0;
    if (batched.delete(this)) this.source.resume();
  }

  static async #tick(): Promise<void> {
    if (batched.size === 0) timer = void clearInterval(timer);
    for (const each of batched) {
      const length = each.source.drain();
      each.#silentTicks = length > 0 ? 0 : each.#silentTicks + 1;
      if (length >= MAX_TICK_BYTES || each.#silentTicks >= MAX_SILENT_TICKS || each.isWatched()) each.stop();
      // A key gets through between two terminals.
      await nextTurn();
    }
  }
}
