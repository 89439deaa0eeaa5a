import { mkdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../protocol/errors.ts';
import { attempt } from './attempt.ts';
import { createFile, namesIn } from './files.ts';
import { identityOf } from './process-identity.ts';

const POLL_MS = 25;

interface Holder {
  pid: number;
  identity: string;
  /** A copy of a repository has copies of the lock files. This field shows that they belong to the original. */
  stateDir: string;
}

/**
 * A lock that only a live process holds. Its files are numbered, and the highest counts. Taking over means creating the
 * next number, which only one of several can do. Nobody removes the highest, so nobody can remove a live lock by mistake.
 */
class Lock<Extra extends object = object> {
  constructor(
    private readonly stateDir: string,
    private readonly name: string,
  ) {}

  /** The latest holder, whether or not it still runs. */
  read(): (Holder & Extra) | undefined {
    return this.#at(this.#highest());
  }

  /** False when a live process has it. */
  take(extra: Extra): boolean {
    const last = this.#highest();
    if (isHeld(this.#at(last))) return false;
    mkdirSync(this.stateDir, { recursive: true, mode: 0o700 });
    const holder = { pid: process.pid, identity: identityOf(process.pid), stateDir: this.stateDir, ...extra };
    try {
      createFile(this.#path(last + 1), JSON.stringify(holder));
    } catch (error) {
      if (codeOf(error) === 'EEXIST') return false;
      throw error;
    }
    const numbers = this.#numbers();
    if (Math.max(...numbers) !== last + 1) return false;
    for (const number of numbers) if (number <= last) rmSync(this.#path(number), { force: true });
    return true;
  }

  #at(number: number): (Holder & Extra) | undefined {
    // A file that is missing, released, or emptied by a power cut has no holder.
    const holder = attempt(() => JSON.parse(readFileSync(this.#path(number), 'utf8')));
    return holder?.stateDir === this.stateDir && typeof holder.identity === 'string' ? holder : undefined;
  }

  /** The file of its latest holder. */
  get path(): string {
    return this.#path(this.#highest());
  }

  /** Only the holder may call this. */
  release(): void {
    truncateSync(this.path);
  }

  #numbers(): number[] {
    const pattern = new RegExp(`^${this.name}\\.(\\d+)\\.lock$`);
    return namesIn(this.stateDir).flatMap((name) => pattern.exec(name)?.slice(1).map(Number) ?? []);
  }

  #highest(): number {
    return Math.max(0, ...this.#numbers());
  }

  #path(number: number): string {
    return join(this.stateDir, `${this.name}.${number}.lock`);
  }
}

export function isHeld<Found extends Holder>(holder: Found | undefined): holder is Found {
  return holder !== undefined && identityOf(holder.pid) === holder.identity;
}

/** Runs `work` under the named lock, or under the first free one of several. Calls `onWait` after a second of waiting. */
export async function withLock<T>(
  dir: string,
  names: string | string[],
  work: () => T | Promise<T>,
  onWait?: () => void,
): Promise<T> {
  const locks = [names].flat().map((name) => new Lock(dir, name));
  const take = () => locks.find((each) => each.take({}));
  let lock = take();
  for (let tries = 0; !lock; tries++) {
    if (tries === 1000 / POLL_MS) onWait?.();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    lock = take();
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** The lock that the crew's server holds. It also tells commands where the server's socket is. */
export const serverLock = (stateDir: string) => new Lock<Listening>(stateDir, 'server');
export const hostLock = (stateDir: string) => new Lock<Listening>(stateDir, 'host');
/** Version 0.1.0 gave no `version`. */
type Listening = { socket: string; version?: string };
export type ServerLock = Holder & Listening;
