import { setTimeout as delay } from 'node:timers/promises';

const RETRY_MS = 5000;

/** The steps that are under way, one for each key. */
export class InFlight {
  readonly #steps = new Map<string, { ended?: Promise<void> }>();

  get isBusy(): boolean {
    return this.#steps.size > 0;
  }

  has(key: string): boolean {
    return this.#steps.has(key);
  }

  /** Begins the step at once, unless one with this key is under way. */
  take(key: string, step: () => Promise<unknown>, onEnd: () => void): void {
    if (this.#steps.has(key)) return;
    // The key is taken before the step begins, because the step may at once emit an event that asks for it again.
    const entry: { ended?: Promise<void> } = {};
    this.#steps.set(key, entry);
    entry.ended = step()
      // An unrecorded failure leaves the same step due. Without a pause, a full disk would cause a busy loop.
      .catch(() => delay(RETRY_MS))
      .then(() => {
        this.#steps.delete(key);
        onEnd();
      });
  }

  /** Waits for the running steps whose keys have this prefix. */
  async ended(prefix: string): Promise<void> {
    await Promise.all([...this.#steps].map(([key, { ended }]) => key.startsWith(prefix) && ended));
  }
}
