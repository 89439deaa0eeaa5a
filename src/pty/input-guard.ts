const MAX_DEFERRED_ACTIONS = 256;
const MAX_DEFERRED_BYTES = 1024 * 1024;

/** What a piece of the person's input does to an input box. A key for a dialog and a mouse report do nothing to it. */
export type Effect = 'edit' | 'submit' | 'answer' | 'none';

type Input = { bytes: Buffer; effect: Effect };

/** Keeps the person's input and an automated delivery from mixing in one input box. */
export class InputGuard {
  /** Something was typed since the last Enter. */
  hasDraft = false;
  /** When the person's input last reached the program, by performance.now(). */
  lastInputAt = Number.NEGATIVE_INFINITY;
  /** Keys that were deferred must not answer a dialog that opened meanwhile, which the person has not seen. */
  isDialogOpen: () => boolean = () => false;
  /** The input that came during the delivery in progress. Undefined when there is no delivery. */
  #deferred: Input[] | undefined;
  #deferredBytes = 0;
  /** Deferred input that waits for a dialog to close. */
  #waiting: Input[] = [];

  constructor(private readonly write: (bytes: Buffer) => void) {}

  /** The person's input: written now, or after the delivery in progress. False when too much is waiting already. */
  input(bytes: Buffer, effect: Effect): boolean {
    if (!this.#deferred) {
      this.#pass(bytes, effect);
      return true;
    }
    if (this.#deferred.length >= MAX_DEFERRED_ACTIONS || this.#deferredBytes + bytes.length > MAX_DEFERRED_BYTES)
      return false;
    this.#deferred.push({ bytes, effect });
    this.#deferredBytes += bytes.length;
    return true;
  }

  get hasDeferred(): boolean {
    return Boolean(this.#deferred?.length);
  }

  get isHeld(): boolean {
    return this.#deferred !== undefined;
  }

  /** Runs a delivery, and defers the person's input until the delivery ends. */
  async hold<T>(deliver: (write: (text: string) => void) => Promise<T>): Promise<T> {
    if (this.#deferred) throw new Error('Another delivery holds the input guard.');
    const deferred: Input[] = [];
    this.#deferred = deferred;
    try {
      return await deliver((text) => this.write(Buffer.from(text)));
    } finally {
      this.#deferred = undefined;
      this.#deferredBytes = 0;
      this.#waiting.push(...deferred);
      this.flush();
    }
  }

  /** Passes on the deferred keys, unless a dialog is open. */
  flush(): void {
    if (this.isDialogOpen() || this.#deferred) return;
    for (const { bytes, effect } of this.#waiting.splice(0)) this.#pass(bytes, effect);
  }

  #pass(bytes: Buffer, effect: Effect): void {
    if (effect === 'edit' || effect === 'submit') this.hasDraft = effect === 'edit';
    if (effect !== 'none') this.lastInputAt = performance.now();
    this.write(bytes);
  }
}
