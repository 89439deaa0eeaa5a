import { fstatSync, writeSync } from 'node:fs';
import { oneLine } from '../protocol/text.ts';
import { attempt } from './attempt.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
/** Quicker work ends without a flicker. */
const QUIET_MS = 700;
const ERASE = '\r\x1b[K';

let current: { doing: string; since: number } | undefined;
let isDrawn = false;
/** A question, or half a line of output, has the terminal's last row. */
let isRowTaken = false;

/** Keeps a line about the work on standard error, if that is a terminal, and erases it at the end. */
export async function withProgress<T>(doing: string | undefined, work: () => T | Promise<T>): Promise<T> {
  if (!doing) return work();
  const since = Date.now();
  current = { doing, since };
  const timer = setInterval(() => Date.now() - since >= QUIET_MS && drawProgress(), FRAME_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(timer);
    current = undefined;
    clearProgress();
  }
}

/** Like `withProgress`, but draws at once. For work that blocks this thread, as git does, so that no timer can draw. */
export function withBlockingProgress<T>(doing: string | undefined, work: () => Promise<T>): Promise<T> {
  return withProgress(doing, () => {
    drawProgress();
    return work();
  });
}

export function drawProgress(): void {
  if (!current || isRowTaken || !isWatched()) return;
  const elapsed = Date.now() - current.since;
  const seconds = elapsed < 1000 ? '' : ` ${Math.floor(elapsed / 1000)} s`;
  const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
  isDrawn = true;
  // With wrapping off, a narrow terminal still has only one row to erase.
  write(`${ERASE}\x1b[?7l${frame} ${oneLine(current.doing, 60)}…${seconds}\x1b[?7h`);
}

/** Erases the progress line before `text` is printed. After an unfinished line, progress stays hidden until the next call. */
export function clearProgress(text = '\n'): void {
  if (isDrawn) write(ERASE);
  isDrawn = false;
  isRowTaken = !text.endsWith('\n');
}

function isWatched(): boolean {
  // The first test is cheap, and saves loading node:tty when standard error is a pipe or a file.
  return (
    fstatSync(2).isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(2) && process.env.TERM !== 'dumb'
  );
}

/** A terminal that is busy or gone is no reason for the work to fail. */
const write = (text: string) => attempt(() => writeSync(2, text));
