/** The calls under way that could not be repeated if the server ended now. */
export class Calls {
  readonly #running = new Set<Promise<unknown>>();

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  async track<T>(work: () => T | Promise<T>): Promise<T> {
    const running = Promise.resolve(work());
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  async ended(): Promise<void> {
    while (this.isBusy) await Promise.allSettled(this.#running);
  }
}
