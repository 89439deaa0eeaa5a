/** Rings at the earliest time asked for. Once it has rung it ignores requests until `reset`, so work that is behind never piles up. */
export class Alarm {
  isStopped = false;
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;

  constructor(private readonly ring: () => void) {}

  ringIn(delay: number): void {
    if (this.isStopped || performance.now() + delay >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = performance.now() + delay;
    this.#timer = setTimeout(this.ring, delay);
  }

  reset(): void {
    this.#dueAt = Number.POSITIVE_INFINITY;
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.#timer);
  }
}
