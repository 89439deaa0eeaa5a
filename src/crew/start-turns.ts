// When a client may start, so that copies of it do not spoil each other.
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { attempt } from '../base/attempt.ts';
import { namesIn, replaceFile } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { shortHash, stateHome } from '../base/paths.ts';
import type { Adapter, Launched, LaunchOptions } from '../clients/adapter.ts';
import type { Environment } from '../protocol/wire.ts';
import type { Member } from './member.ts';

/** Copies of a client that start together can spoil their shared login by each refreshing it. */
const STAGGER_MS = 500;
/** The longest that a first start keeps others back. Without a database, a client writes its files at once. */
const ALONE_MS = { withDatabase: 60_000, without: 3000 };
/** A summon that has its turn may still fail. It loses the turn if it has not started by then. */
const LAUNCH_MS = 5000;

/** Takes the member that has started, or nothing if none will. */
type OnStart = (member?: Member) => void;

/**
 * A client sets up its home at its first start, and again after an upgrade. opencode and Codex do that without a lock,
 * so a second copy dies on the half-made database (anomalyco/opencode#44558, openai/codex#44474). So such a start runs
 * alone on the machine, and leaves a record that lets later ones go without waiting.
 */
export class StartTurns {
  readonly #nextStart = new Map<string, number>();
  /** By client. Only the head of a queue asks for the lock, which may be another crew's. */
  readonly #queues = new Map<string, Promise<void>>();

  /** Has the adapter prepare its launch, which may run the client too, and waits until `program` may start. */
  async launch(adapter: Adapter, program: string, options: LaunchOptions): Promise<Launched & { onStart?: OnStart }> {
    if (adapter.kind !== 'agent') return adapter.launch(options);
    // Where crew cannot keep its record, the client starts all the same.
    const home = attempt(() => new ClientHome(adapter, program, options.env));
    const onStart = home && !home.isReady() ? await this.#waitToBeAlone(adapter, home) : undefined;
    try {
      const launched = await adapter.launch(options);
      await this.#stagger(adapter.name);
      if (onStart) setTimeout(onStart, LAUNCH_MS).unref();
      return { ...launched, onStart };
    } catch (error) {
      onStart?.();
      throw error;
    }
  }

  async #stagger(client: string): Promise<void> {
    const now = performance.now();
    const start = Math.max(now, this.#nextStart.get(client) ?? 0);
    this.#nextStart.set(client, start + STAGGER_MS);
    if (start > now) await delay(start - now);
  }

  #waitToBeAlone({ name, databaseDir }: Adapter, home: ClientHome): Promise<OnStart | undefined> {
    return new Promise((begin) => {
      const startAlone = async () => {
        if (home.isReady()) return;
        home.forget();
        const member = await new Promise<Member | undefined>(begin);
        if (!member) return;
        const isOver = () => member.state === 'exited' || (member.hasReported && member.state !== 'starting');
        await member.until(isOver, databaseDir ? ALONE_MS.withDatabase : ALONE_MS.without);
        if (!member.isGone && member.state !== 'exited') home.markReady();
      };
      const queue = this.#queues.get(name) ?? Promise.resolve();
      const pass = () => begin(undefined);
      this.#queues.set(name, queue.then(() => withLock(home.recordDir, home.key, startAlone)).then(pass, pass));
    });
  }
}

/** crew's record that this copy of a client's program has come up in this home, with the databases that it made. */
class ClientHome {
  readonly recordDir: string;
  readonly key: string;
  readonly #record: string;
  readonly #version: string;
  readonly #databaseDir: string | undefined;

  constructor({ name, databaseDir }: Adapter, program: string, env: Environment) {
    this.#databaseDir = databaseDir?.(env);
    this.recordDir = join(stateHome(env), 'starts');
    this.key = `${name}-${shortHash(this.#databaseDir ?? env.HOME ?? '')}`;
    this.#record = join(this.recordDir, this.key);
    const { ino, mtimeMs } = statSync(program);
    this.#version = `${ino} ${mtimeMs}`;
  }

  isReady(): boolean {
    const [version, ...databases] = attempt(() => readFileSync(this.#record, 'utf8').split('\n')) ?? [];
    return version === this.#version && databases.every((path) => existsSync(path));
  }

  markReady(): void {
    const dir = this.#databaseDir;
    const databases = dir ? namesIn(dir).flatMap((name) => (/\.(db|sqlite)$/.test(name) ? join(dir, name) : [])) : [];
    replaceFile(this.#record, [this.#version, ...databases].join('\n'));
  }

  forget(): void {
    rmSync(this.#record, { force: true });
  }
}
