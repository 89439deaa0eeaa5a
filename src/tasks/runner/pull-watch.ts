import { hasOpenPull } from '../pulls/sync.ts';
import type { TaskWatch } from './task-watch.ts';

/** Looks at the open pull requests now and then. With none open, it has no timer. */
export class PullWatch {
  readonly #tasks: TaskWatch;
  readonly #sync: (id: string) => Promise<unknown>;
  #timer: NodeJS.Timeout | undefined;
  #lastLook = Number.NEGATIVE_INFINITY;
  #isStopped = false;

  constructor(tasks: TaskWatch, sync: (id: string) => Promise<unknown>) {
    this.#tasks = tasks;
    this.#sync = sync;
    tasks.on('read', () => this.#plan());
    this.#plan();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  #plan(): void {
    const open = this.#timer || this.#isStopped ? undefined : this.#tasks.tasks.find(hasOpenPull);
    if (!open) return;
    const look = async () => {
      // What went wrong is noted in the task, and so in Needs you.
      for (const { id } of this.#tasks.tasks.filter(hasOpenPull)) await this.#sync(id).catch(() => {});
      this.#lastLook = performance.now();
      this.#timer = undefined;
      this.#plan();
    };
    const pause = open.config.syncSeconds * 1000;
    this.#timer = setTimeout(look, Math.max(0, this.#lastLook + pause - performance.now()));
  }
}
