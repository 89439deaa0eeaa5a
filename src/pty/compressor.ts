// Compresses the chunks of history in the background.
import type { Chunk } from './chunk.ts';

/** Compressing waits this long, because a flood drops most chunks before then. */
const DELAY_MS = 500;
/** Past this, for all panes together, the oldest are compressed at once. */
const MAX_WAITING_BYTES = 12 * 1024 * 1024;

/** The chunks to compress, oldest first, each with the time at which it is due. */
const waiting = new Map<Chunk, number>();
let waitingBytes = 0;
let timer: NodeJS.Timeout | undefined;

export function compressLater(chunk: Chunk): void {
  waiting.set(chunk, performance.now() + DELAY_MS);
  waitingBytes += chunk.size;
  while (waitingBytes > MAX_WAITING_BYTES) compress(waiting.keys().next().value!);
  if (!timer) timer = setTimeout(compressNext, DELAY_MS).unref();
}

export function cancelCompression(chunk: Chunk): void {
  if (waiting.delete(chunk)) waitingBytes -= chunk.size;
}

/** One chunk at a time, which takes under a millisecond, so that keys get through in between. */
function compressNext(): void {
  timer = undefined;
  const [chunk, dueAt] = waiting.entries().next().value ?? [];
  if (!chunk || !dueAt) return;
  const wait = dueAt - performance.now();
  if (wait <= 0) compress(chunk);
  timer = setTimeout(compressNext, Math.max(0, wait)).unref();
}

function compress(chunk: Chunk): void {
  cancelCompression(chunk);
  chunk.compress();
}
