import { mkdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../protocol/errors.ts';
import { createFile, namesIn } from './files.ts';
import { identityOf } from './process-identity.ts';

const POLL_MS = 25;

export interface Holder {
  pid: number;
  identity: string;
  /** A copied repository brings its locks along; this shows that they are not its own. */
  stateDir: string;
}

/**
 * A lock that only a live process holds. Its files are numbered, and the highest counts. Taking over means creating the
 * next number, which only one of several can do. Nobody removes the highest, so nobody can remove a live lock by mistake.
 */
export class Lock<Extra extends object = object> {
  readonly #stateDir: string;
  readonly #name: string;

  constructor(stateDir: string, name: string) {
    this.#stateDir = stateDir;
    this.#name = name;
  }

  /** The latest holder, whether or not it still runs. */
  read(): (Holder & Extra) | undefined {
    return this.#at(this.#highest());
  }

  /** False when a live process has it. */
  take(extra: Extra): boolean {
    const last = this.#highest();
    if (isHeld(this.#at(last))) return false;
    mkdirSync(this.#stateDir, { recursive: true, mode: 0o700 });
    const holder = { pid: process.pid, identity: identityOf(process.pid), stateDir: this.#stateDir, ...extra };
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
    try {
      const holder = JSON.parse(readFileSync(this.#path(number), 'utf8')) as Holder & Extra;
      return holder.stateDir === this.#stateDir && typeof holder.identity === 'string' ? holder : undefined;
    } catch {
      // Missing, released, or emptied by a power cut: nobody holds it.
      return undefined;
    }
  }

  /** The file of its latest holder. */
  get path(): string {
    return this.#path(this.#highest());
  }

  /** Only its holder may call this. */
  release(): void {
    truncateSync(this.path);
  }

  #numbers(): number[] {
    const pattern = new RegExp(`^${this.#name}\\.(\\d+)\\.lock$`);
    return namesIn(this.#stateDir).flatMap((name) => pattern.exec(name)?.slice(1).map(Number) ?? []);
  }

  #highest(): number {
    return Math.max(0, ...this.#numbers());
  }

  #path(number: number): string {
    return join(this.#stateDir, `${this.#name}.${number}.lock`);
  }
}

export function isHeld<Found extends Holder>(holder: Found | undefined): holder is Found {
  return holder !== undefined && identityOf(holder.pid) === holder.identity;
}

/** Does some work once no other process is doing the work of that name, or of any one of those names. */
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

/** Names the crew's one server and its socket. */
export const serverLock = (stateDir: string) => new Lock<{ socket: string }>(stateDir, 'server');
export type ServerLock = Holder & { socket: string };
