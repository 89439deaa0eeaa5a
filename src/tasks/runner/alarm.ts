/** Rings at the earliest time asked for. Once it has rung it ignores requests until `reset`, so work that is behind never piles up. */
export class Alarm {
  readonly #ring: () => void;
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;
  #isStopped = false;

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  get isStopped(): boolean {
    return this.#isStopped;
  }

  ringIn(delay: number): void {
    if (this.#isStopped || performance.now() + delay >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = performance.now() + delay;
    this.#timer = setTimeout(this.#ring, delay);
  }

  reset(): void {
    this.#dueAt = Number.POSITIVE_INFINITY;
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }
}
