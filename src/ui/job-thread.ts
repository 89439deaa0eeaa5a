import { Worker, type WorkerOptions } from 'node:worker_threads';
import { log } from '../base/log.ts';

interface ThreadOptions extends WorkerOptions {
  /** The thread is replaced after this many jobs. */
  maxJobs?: number;
  /** A job that takes longer fails. */
  timeoutMs?: number;
  /** The thread ends after so long with no job, and the next job starts another. */
  idleMs?: number;
}

/** A thread that answers each job with one message. It holds no state, so losing it loses only the job in progress. */
export class JobThread<Job, Result> {
  /** The server replaces this function, because an upgrade may replace the bundles while the server runs. */
  static findBundle = (name: string): string | URL => new URL(name, import.meta.url);
  #worker: Worker | undefined;
  #timer: NodeJS.Timeout | undefined;
  #jobs = 0;
  #last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly bundle: string,
    private readonly options: ThreadOptions,
  ) {}

  /** Does one job after another. Undefined when the thread failed. */
  run(job: Job): Promise<Result | undefined> {
    const result = this.#last.then(() => this.#run(job));
    this.#last = result;
    return result;
  }

  #run(job: Job): Promise<Result | undefined> {
    const { maxJobs = Number.POSITIVE_INFINITY, timeoutMs, idleMs } = this.options;
    if (this.#jobs++ >= maxJobs) this.#retire();
    const worker = this.#worker ?? this.start();
    this.#retireAfter(timeoutMs);
    return new Promise((resolve) => {
      const finish = (result?: Result) => {
        worker.off('message', finish).off('exit', fail);
        this.#retireAfter(idleMs);
        resolve(result);
      };
      const fail = () => finish();
      worker.on('message', finish).on('exit', fail).postMessage(job);
    });
  }

  /** Starts the thread. The first job does so, unless the thread was started ahead of time. */
  start(): Worker {
    const worker = new Worker(JobThread.findBundle(this.bundle), this.options);
    worker.on('error', log);
    worker.on('exit', () => {
      if (this.#worker === worker) this.#worker = undefined;
    });
    this.#worker = worker;
    return worker;
  }

  #retireAfter(milliseconds: number | undefined): void {
    clearTimeout(this.#timer);
    if (milliseconds) this.#timer = setTimeout(() => this.#retire(), milliseconds).unref();
  }

  #retire(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#jobs = 0;
  }
}
