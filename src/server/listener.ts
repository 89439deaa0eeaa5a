import { existsSync, rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { runtimeDir } from '../base/paths.ts';
import type { App } from './app.ts';
import { serve } from './connection.ts';

/** The command that started the server gets this long to connect. */
const FIRST_CONNECTION_MS = 10_000;
/** After the crew has stopped, connections get this long to read their answers. */
const LAST_ANSWERS_MS = 1000;
/** Before a restart, calls that cannot be repeated get this long to finish. */
const DRAIN_MS = 30_000;

/** Listens on the socket, and ends the server once the crew is idle and no connection needs it. */
export class Listener {
  readonly #connections = new Set<Socket>();
  #server: Server | undefined;
  #isClosing = false;
  #grace: NodeJS.Timeout | undefined;

  constructor(
    private readonly app: App,
    private readonly path: string,
    private readonly exit: () => void,
  ) {
    this.#grace = setTimeout(() => this.#endGrace(), FIRST_CONNECTION_MS);
    app.on('idle', () => this.#exitIfIdle());
    app.on('stopped', () => {
      setTimeout(() => this.#exit(), LAST_ANSWERS_MS);
      this.#endGrace();
    });
    app.on('restarting', async () => {
      // Jobs go on, and the next server finds their results. So this is no orderly end, and nothing is disposed of.
      await Promise.race([app.calls.ended(), delay(DRAIN_MS)]);
      this.#isClosing = true;
      setImmediate(() => process.exit(0));
    });
  }

  async listen(): Promise<void> {
    if (this.#isClosing || (this.#server && existsSync(this.path))) return;
    this.#server?.close();
    runtimeDir();
    rmSync(this.path, { force: true });
    const server = createServer((socket) => this.#accept(socket));
    this.#server = server;
    await new Promise<void>((resolve, reject) => server.on('error', reject).listen(this.path, resolve));
  }

  #accept(socket: Socket): void {
    // Hanging up without a greeting makes the command wait for the next server.
    if (this.app.isStopping || this.#isClosing) {
      socket.destroy();
      return;
    }
    this.#connections.add(socket);
    socket.on('close', () => this.#connections.delete(socket) && this.#endGrace());
    serve(socket, this.app, () => {
      this.#connections.delete(socket);
      this.#exitIfIdle();
    });
  }

  #endGrace(): void {
    clearTimeout(this.#grace);
    this.#grace = undefined;
    this.#exitIfIdle();
  }

  #exitIfIdle(): void {
    if (!this.#grace && this.#connections.size === 0 && this.app.isIdle) this.#exit();
  }

  #exit(): void {
    if (this.#isClosing) return;
    this.#isClosing = true;
    this.exit();
  }
}
