import { Worker } from 'node:worker_threads';
import type { Job } from '../../ui/surface.ts';

/** Ink caches every text that it has measured and never forgets one, so its thread is replaced now and then. */
const JOBS_FOR_EACH_WORKER = 20_000;

/** Ink's thread. It holds no state, so losing it loses only the drawing in progress. */
export class InkWorker {
  #worker: Worker | undefined;
  #jobs = 0;
  #last: Promise<unknown> = Promise.resolve();

  /** Draws one job after another. Undefined when Ink failed. */
  draw(job: Job): Promise<string | undefined> {
    const result = this.#last.then(() => this.#run(job));
    this.#last = result;
    return result;
  }

  #run(job: Job): Promise<string | undefined> {
    if (this.#jobs++ >= JOBS_FOR_EACH_WORKER) this.#retire();
    const worker = this.#worker ?? this.#start();
    return new Promise((resolve) => {
      const finish = (output: unknown) => {
        worker.off('message', finish).off('exit', finish);
        resolve(typeof output === 'string' ? output : undefined);
      };
      worker.on('message', finish).on('exit', finish).postMessage(job);
    });
  }

  #start(): Worker {
    // Its own environment: level 1 is the terminal's sixteen colours, and nothing else there may switch Ink's modes.
    const options = { env: { FORCE_COLOR: '1' }, resourceLimits: { maxYoungGenerationSizeMb: 4 } };
    const worker = new Worker(new URL('view.mjs', import.meta.url), options);
    worker.on('error', (error) => console.error(error));
    worker.on('exit', () => {
      if (this.#worker === worker) this.#worker = undefined;
    });
    this.#worker = worker;
    return worker;
  }

  #retire(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#jobs = 0;
  }
}
