import { setTimeout as delay } from 'node:timers/promises';

const RETRY_MS = 5000;

interface Aftermath {
  /** Records why the step failed, so that it is no longer due. */
  onFailure?: (error: unknown) => void;
  onEnd(): void;
}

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
  take(key: string, step: () => Promise<unknown>, { onFailure, onEnd }: Aftermath): void {
    if (this.#steps.has(key)) return;
    // It counts before it begins, since what it does may be heard of at once.
    const entry: { ended?: Promise<void> } = {};
    this.#steps.set(key, entry);
    entry.ended = new Promise((resolve) => resolve(step()))
      .catch(onFailure)
      // Nothing was recorded, so the same step is due again, and a full disk would make that a busy loop.
      .catch(() => delay(RETRY_MS))
      .then(() => {
        this.#steps.delete(key);
        onEnd();
      });
  }

  /** Waits for the steps under way whose keys begin so. */
  async ended(prefix: string): Promise<void> {
    await Promise.all([...this.#steps].map(([key, { ended }]) => key.startsWith(prefix) && ended));
  }
}
