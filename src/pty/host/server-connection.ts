import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { Daemon } from '../../base/daemon.ts';
import { isHeld, serverLock } from '../../base/lock.ts';
import { log } from '../../base/log.ts';
import { encodeFrame } from '../../protocol/wire.ts';
import type { Keeper } from './keeper.ts';
import type { ServerLine } from './reporter.ts';

/** How often the host looks whether a server must be started, while none is connected. */
const CHECK_MS = 20;
/** After this many starts in a row with no server that lasted, each further start waits twice as long as the last. */
const QUICK_STARTS = 5;
const PAUSE_MS = { first: 250, longest: 10_000 };
const LASTING_MS = 500;

interface Owner {
  readonly stateDir: string;
  readonly lockPath: string;
  readonly keeper: Keeper;
  onServerLost(): void;
  quit(): void;
}

/** The host's connection to the server. While there is none, it sees to it that a server starts. */
export class ServerConnection implements ServerLine {
  daemon: Daemon | undefined;
  #socket: Socket | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isChildRunning = false;
  #starts = 0;

  constructor(private readonly host: Owner) {}

  get isConnected(): boolean {
    return this.#socket !== undefined;
  }

  get isBusy(): boolean {
    return !this.#socket || this.#socket.writableLength > 0;
  }

  send(message: object): void {
    if (this.#socket?.writable) this.#socket.write(encodeFrame(message));
  }

  accept(socket: Socket): void {
    if (this.#socket) this.host.onServerLost();
    this.#socket?.destroy();
    this.#socket = socket;
    clearTimeout(this.#timer);
    const since = performance.now();
    socket.on('close', () => {
      if (this.#socket !== socket) return;
      this.#socket = undefined;
      if (performance.now() - since > LASTING_MS) this.#starts = 0;
      this.host.onServerLost();
      this.revive();
    });
  }

  /** Goes on until a server connects. */
  revive(): void {
    const { stateDir, lockPath, keeper } = this.host;
    let pause = CHECK_MS;
    if (!this.#isChildRunning && !isHeld(serverLock(stateDir).read())) {
      // Without the lock's file the project has been moved or deleted, and nobody could find the members.
      if (!this.daemon || !existsSync(lockPath)) return void this.host.quit();
      this.#isChildRunning = true;
      keeper
        .spawnApart(this.daemon)
        .on('error', log)
        .on('close', () => (this.#isChildRunning = false));
      const late = ++this.#starts - QUICK_STARTS;
      if (late >= 0) pause = Math.min(PAUSE_MS.first * 2 ** late, PAUSE_MS.longest);
    }
    this.#timer = setTimeout(() => this.revive(), pause);
  }
}
