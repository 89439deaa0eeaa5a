const FRAME_MS = 16;
/** A key's echo can come in a few pieces, and each piece is painted at once. */
const PAINTS_AFTER_KEY = 3;

/** Decides when to paint: at once after a key or a pause, otherwise at most once a frame. No timer runs while idle. */
export class Pacer {
  #timer: NodeJS.Timeout | undefined;
  #lastPaint = 0;
  #urgent = 0;

  constructor(private readonly paint: () => void) {}

  expectEcho(): void {
    this.#urgent = PAINTS_AFTER_KEY;
  }

  /** Paints a pane's new output, at once if the pace allows it. */
  now(): void {
    const wait = this.#lastPaint + FRAME_MS - performance.now();
    if (this.#urgent > 0 || wait <= 0) {
      this.#urgent = Math.max(0, this.#urgent - 1);
      this.#run();
    } else this.#timer ??= setTimeout(() => this.#run(), wait);
  }

  /** Paints the frame that was skipped while the terminal was busy. */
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
    this.paint();
  }
}
