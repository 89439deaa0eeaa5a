import { hasOpenPull } from '../pulls/sync.ts';
import { Alarm } from './alarm.ts';
import type { TaskWatch } from './task-watch.ts';

/** Looks at the open pull requests now and then. With none open, it has no timer. */
export class PullWatch {
  readonly #alarm = new Alarm(() => void this.#syncAll());
  #lastSyncAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly tasks: TaskWatch,
    private readonly sync: (id: string) => Promise<unknown>,
  ) {
    tasks.on('read', () => this.#plan());
    this.#plan();
  }

  stop(): void {
    this.#alarm.stop();
  }

  #plan(): void {
    const open = this.tasks.tasks.find(hasOpenPull);
    if (open) this.#alarm.ringIn(Math.max(0, this.#lastSyncAt + open.config.syncSeconds * 1000 - performance.now()));
  }

  async #syncAll(): Promise<void> {
    // A sync that fails records the reason in its task, and Needs you shows that.
    for (const { id } of this.tasks.tasks.filter(hasOpenPull)) await this.sync(id).catch(() => {});
    this.#lastSyncAt = performance.now();
    this.#alarm.reset();
    this.#plan();
  }
}
