// Work that runs git or a repository's commands. Each job is a process of its own, so that no key waits for it.

import { fork } from 'node:child_process';
import { attempt } from '../base/attempt.ts';
import type { KeptMap } from '../base/kept.ts';
import { identityOf } from '../base/process-identity.ts';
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
  constructor(
    private readonly root: string,
    private readonly script: string,
    private readonly findNode: (env: Environment) => string,
    /** By process id. A job outlives a server that dies, and the next one must still be able to end it. */
    private readonly running: KeptMap<{ work: string; identity: string | undefined }>,
  ) {
    for (const [pid, { identity }] of running.entries) if (identityOf(Number(pid)) !== identity) running.delete(pid);
  }

  /** A typed function for running one table's jobs. The server imports only the table's type, since its code blocks. */
  of<T extends Table>(): Run<T> {
    return (name, args, options) => this.#run(name, args, options) as never;
  }

  dispose(): void {
    this.#end();
  }

  /** Ends the jobs that do this work, or else all. */
  #end(only?: string): void {
    for (const [pid, { work, identity }] of this.running.entries)
      if (work === (only ?? work) && identity && identityOf(Number(pid)) === identity)
        attempt(() => process.kill(Number(pid)));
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
    const work = JSON.stringify([name, args]);
    const endAlike = () => this.#end(work);
    if (!outlivesServer && job.pid) {
      this.running.set(String(job.pid), { work, identity: identityOf(job.pid) });
      signal?.addEventListener('abort', endAlike);
    }
    let last: JobMessage | undefined;
    job.on('message', (message: JobMessage) => {
      if ('progress' in message) onProgress?.(message.progress);
      else last = message;
    });
    // Sending fails only if the job has ended, and that is reported below.
    job.send({ name, args, caller: caller ?? AS_RUNNER } satisfies JobRequest, () => {});
    await new Promise((resolve) => job.on('close', resolve).on('error', () => job.pid ?? resolve(null)));
    this.running.delete(String(job.pid));
    signal?.removeEventListener('abort', endAlike);
    if (last && 'result' in last) return last.result;
    if (last && 'error' in last) throw new CrewError(last.error, last.kind);
    if (signal?.aborted) throw new CrewError('It was cancelled.', 'cancelled');
    throw new CrewError(`crew's process for "${name}" was interrupted. Try again.`, 'failed');
  }
}
