import { Grid } from './grid.ts';
import type { Cursor, RowRange } from './types.ts';
import type { Xterm } from './xterm.ts';

const SYNCHRONIZED_OUTPUT = 2026;
/** A program that begins a frame and never ends it is shown as it is after this long. */
const FRAME_TIMEOUT_MS = 500;

export interface Frame {
  grid: Grid;
  cursor: Cursor;
  /** For a grid that is used again: the rows in which this frame differs from frame `number - 1`. */
  change?: RowRange & { number?: number };
}

/** The last complete picture of a screen. xterm tracks synchronized output, but changes its cells mid-frame. */
export class Frames {
  /** A frame was completed that nobody has taken yet. */
  hasNewFrame = false;
  readonly #xterm: Xterm;
  readonly #onTimeout: () => void;
  #frame: Frame | undefined;
  #count = 0;
  #isStale = true;
  #timer: NodeJS.Timeout | undefined;
  #hasTimedOut = false;

  constructor(xterm: Xterm, onTimeout: () => void, isFlooded: () => boolean) {
    this.#xterm = xterm;
    this.#onTimeout = onTimeout;
    xterm.term.parser.registerCsiHandler({ prefix: '?', final: 'h' }, (modes) => {
      if (!modes.includes(SYNCHRONIZED_OUTPUT) || this.isMidFrame) return false;
      // A new frame begins, so this is the last chance to copy the previous one. A pane without `#frame` has no viewer.
      // In a flood, one frame for each time that a viewer looks is enough.
      if (this.#frame && !(this.hasNewFrame && isFlooded())) this.#capture();
      this.hasNewFrame = true;
      this.#hasTimedOut = false;
      this.stopTimer();
      return false;
    });
  }

  get isMidFrame(): boolean {
    return this.#xterm.isSynchronizing && !this.#hasTimedOut;
  }

  /** Call after each change to the screen. */
  invalidate(): void {
    this.#isStale = true;
    if (!this.isMidFrame) this.stopTimer();
    else this.#timer ??= setTimeout(() => this.#giveUp(), FRAME_TIMEOUT_MS);
  }

  latest(): Frame {
    if (!this.#frame?.grid.hasSize(this.#xterm.term) || (this.#isStale && !this.isMidFrame)) this.#capture();
    this.hasNewFrame = false;
    return this.#frame!;
  }

  /** Frees the picture of a pane that nobody looks at. */
  drop(): void {
    this.#frame = undefined;
  }

  stopTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #capture(): void {
    const { term } = this.#xterm;
    const grid = this.#frame?.grid.hasSize(term) ? this.#frame.grid : new Grid(term);
    const change = { ...this.#xterm.readScreen(grid), number: this.#count++ };
    this.#frame = { grid, cursor: this.#xterm.cursor, change };
    this.#isStale = false;
  }

  #giveUp(): void {
    this.#timer = undefined;
    this.#hasTimedOut = true;
    this.#onTimeout();
  }
}
