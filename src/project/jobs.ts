// Work that runs git or a repository's commands. Each job is a process of its own, so that no key waits for it.

import { type ChildProcess, fork } from 'node:child_process';
import type { Caller } from '../protocol/command.ts';
import { CrewError, type ErrorKind } from '../protocol/errors.ts';
import { RUNNER } from '../protocol/members.ts';
import { type Environment, JOB_PREFIX } from '../protocol/wire.ts';

export interface JobRequest {
  name: string;
  args: unknown;
  caller: Caller;
}

export type JobMessage = { progress: string } | { result: unknown } | { error: string; kind: ErrorKind };

export interface JobOptions {
  /** All of the job's environment. */
  env: Environment;
  /** The project's root by default. */
  cwd?: string;
  /** The job is left to finish when the server ends. */
  outlivesServer?: boolean;
  /** Who the job acts for; crew itself by default. */
  caller?: Caller;
  /** Ends the job, with all the commands that it has started. */
  signal?: AbortSignal;
  onProgress?(text: string): void;
}

type Table = Record<string, (args: never, context: never) => unknown>;
type Run<T extends Table> = <Name extends keyof T & string>(
  name: Name,
  args: Parameters<T[Name]>[0],
  options: JobOptions,
) => Promise<Awaited<ReturnType<T[Name]>>>;

const AS_RUNNER: Caller = { ...RUNNER, mayWrite: true, mayStaff: true };

export class Jobs {
  readonly #running = new Set<ChildProcess>();

  constructor(
    private readonly root: string,
    private readonly script: string,
    private readonly findNode: (env: Environment) => string,
  ) {}

  /** A typed function for running one table's jobs. The server imports only the table's type, since its code blocks. */
  of<T extends Table>(): Run<T> {
    return (name, args, options) => this.#run(name, args, options) as never;
  }

  dispose(): void {
    for (const job of this.#running) job.kill();
  }

  async #run(name: string, args: unknown, options: JobOptions): Promise<unknown> {
    const { env, cwd = this.root, outlivesServer, caller, signal, onProgress } = options;
    const job = fork(this.script, [JOB_PREFIX + name.toLowerCase()], {
      execPath: this.findNode(env),
      execArgv: [],
      cwd,
      env: caller ? env : { ...env, CREW_AGENT: RUNNER.name },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      signal,
    });
    if (!outlivesServer) this.#running.add(job);
    let last: JobMessage | undefined;
    job.on('message', (message: JobMessage) => {
      if ('progress' in message) onProgress?.(message.progress);
      else last = message;
    });
    // Sending fails only if the job has ended, and that is reported below.
    job.send({ name, args, caller: caller ?? AS_RUNNER } satisfies JobRequest, () => {});
    await new Promise((resolve) => job.on('close', resolve).on('error', () => job.pid ?? resolve(null)));
    this.#running.delete(job);
    if (last && 'result' in last) return last.result;
    if (last && 'error' in last) throw new CrewError(last.error, last.kind);
    if (signal?.aborted) throw new CrewError('It was cancelled.', 'cancelled');
    throw new CrewError(`crew's process for "${name}" was interrupted. Try again.`, 'failed');
  }
}
