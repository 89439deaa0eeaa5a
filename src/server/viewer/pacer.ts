const FRAME_MS = 16;
/** An echo can come in a few pieces, and each is shown as it comes. */
const PAINTS_AFTER_KEY = 3;

/** When to paint: at once after a key or a quiet spell, otherwise at most once a frame. No timer runs while idle. */
export class Pacer {
  readonly #paint: () => void;
  #timer: NodeJS.Timeout | undefined;
  #lastPaint = 0;
  #urgent = 0;

  constructor(paint: () => void) {
    this.#paint = paint;
  }

  expectEcho(): void {
    this.#urgent = PAINTS_AFTER_KEY;
  }

  /** For a pane's output. */
  now(): void {
    const wait = this.#lastPaint + FRAME_MS - performance.now();
    if (this.#urgent > 0 || wait <= 0) {
      this.#urgent = Math.max(0, this.#urgent - 1);
      this.#run();
    } else this.#timer ??= setTimeout(() => this.#run(), wait);
  }

  /** For a terminal that has caught up. */
  soon(): void {
    this.#timer ??= setTimeout(() => this.#run(), 0);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #run(): void {
    this.cancel();
    this.#lastPaint = performance.now();
    this.#paint();
  }
}
