import { existsSync, rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import type { Daemon } from '../../base/daemon.ts';
import { hostLock } from '../../base/lock.ts';
import { log } from '../../base/log.ts';
import { runtimeDir } from '../../base/paths.ts';
import { messageOf } from '../../protocol/errors.ts';
import { type Loan, readFrames } from '../../protocol/wire.ts';
import type { Launch } from '../process.ts';
import type { Size } from '../types.ts';
import { Display } from './display.ts';
import type { HostedPane } from './hosted-pane.ts';
import { type Inheritance, Keeper } from './keeper.ts';
import type { Call, Greeting, Hello } from './messages.ts';
import { Panes } from './panes.ts';
import { ServerConnection } from './server-connection.ts';
import type { PaneSetup } from './spooled-pane.ts';

/** A delivery that its server left half typed keeps the guard this long, for the next server to finish. */
const ORPHANED_HOLD_MS = 5000;

export type HostCalls = Host['calls'];

/** The process that holds a crew's terminals. It knows nothing of members, and does as its server says. */
export class Host {
  readonly keeper: Keeper;
  readonly lockPath: string;
  readonly server = new ServerConnection(this);
  readonly panes = new Panes(this.server, () => this.#renewKeeperSoon());
  readonly #displays = new Map<string, Display>();
  #lostInput = new Set<string>();
  #listener: Server | undefined;
  #renewal: NodeJS.Immediate | undefined;
  #releaseTimer: NodeJS.Timeout | undefined;

  /** What the server may call. */
  readonly calls = {
    hello: ({ server }: Hello): Greeting => {
      clearTimeout(this.#releaseTimer);
      this.calls.serveWith(server);
      const describe = ({ held: { id, pid }, delivery, reporter }: HostedPane) => ({
        id,
        pid,
        delivery,
        report: reporter.take(),
      });
      return { pid: process.pid, build: this.build, kept: [...this.keeper.kept], panes: this.panes.all.map(describe) };
    },
    /** Names the server to start when this one has gone. */
    serveWith: (server: Daemon) => {
      const isNew = JSON.stringify(server) !== JSON.stringify(this.server.daemon);
      this.server.daemon = server;
      if (isNew) this.keeper.renew();
    },
    /** Dies, and has the keeper start this host instead. */
    replace: (host: Daemon) => {
      for (const hosted of this.panes.all) hosted.flushSpool();
      this.keeper.host = host;
      this.keeper.renew();
      process.exit(0);
    },
    quit: () => this.quit(),
    keep: (key: string, value: unknown) => this.keeper.keep(key, value),
    open: (id: string, launch: Launch, setup: PaneSetup) => {
      const { held, reporter } = this.panes.open(id, launch, setup);
      this.keeper.renew();
      return { id, pid: held.pid, report: reporter.take() };
    },
    close: (id: string) => this.panes.close(id),
    pane: (id: string, method: string, ...args: unknown[]) => invoke(this.panes.find(id), method, args),
    claim: async (id: string, size: Size) => {
      await this.listen();
      const display =
        this.#displays.get(id) ?? new Display(id, size, this.panes, this.server, () => this.#displays.delete(id));
      this.#displays.set(id, display);
      display.hasLostInput ||= this.#lostInput.delete(id);
      return display.claim();
    },
    display: (id: string, method: string, ...args: unknown[]) => invoke(this.#displays.get(id), method, args),
  };

  constructor(
    readonly stateDir: string,
    private readonly socket: string,
    private readonly build: string,
    self: Daemon,
  ) {
    this.lockPath = hostLock(stateDir).path;
    this.keeper = new Keeper(self, () => ({
      // Node gives a server's descriptor only through its private handle.
      listener: (this.#listener as unknown as { _handle: { fd: number } })._handle.fd,
      socket,
      panes: this.panes.held,
      server: this.server.daemon && { file: this.server.daemon.file, args: this.server.daemon.args },
      lostInput: [...this.#displays].flatMap(([id, { hasLostInput }]) => (hasLostInput ? id : [])),
    }));
  }

  async inherit({ listener, panes, server, lostInput }: Inheritance): Promise<void> {
    this.#lostInput = new Set(lostInput);
    this.keeper.inheritKept();
    for (const held of panes) this.panes.inherit(held);
    this.server.daemon = server && { ...server, env: this.keeper.host.env };
    await this.#listenOn({ fd: listener });
    this.keeper.renew();
  }

  /** Listens again if the socket has been deleted, as cleaners of /tmp do. */
  async listen(): Promise<void> {
    if (this.#listener && existsSync(this.socket)) return;
    this.#listener?.close();
    runtimeDir();
    rmSync(this.socket, { force: true });
    await this.#listenOn({ path: this.socket });
    this.keeper.renew();
  }

  onServerLost(): void {
    for (const display of this.#displays.values()) display.disown();
    this.#releaseTimer = setTimeout(() => {
      for (const hosted of this.panes.all) hosted.abandonDelivery();
    }, ORPHANED_HOLD_MS);
    this.listen().catch(log);
  }

  /** Closes every terminal for good. */
  quit(): void {
    this.keeper.dismiss();
    rmSync(this.socket, { force: true });
    process.exit(0);
  }

  #listenOn(address: { fd: number } | { path: string }): Promise<void> {
    const listener = createServer((socket) => this.#accept(socket));
    this.#listener = listener;
    return new Promise((resolve, reject) => listener.on('error', reject).listen(address, resolve));
  }

  /** A connection's first frame shows whether it is from a server or from a viewer. */
  #accept(socket: Socket): void {
    let take: ((frame: never) => void) | undefined;
    const onFrame = (frame: Call | Loan) => {
      if (take) return take(frame as never);
      if ('display' in frame) {
        take = this.#displays.get(frame.display)?.borrow(socket, frame);
        if (!take) socket.destroy();
        return;
      }
      this.server.accept(socket);
      take = (call: Call) => this.#answer(call);
      this.#answer(frame);
    };
    socket.on('error', () => {});
    const onFault = (error: unknown) => {
      log(error);
      socket.destroy();
    };
    readFrames(socket, Number.POSITIVE_INFINITY, (frame) => onFrame(frame as Call | Loan), onFault);
  }

  /** An answer that is ready goes out at once, so that it keeps its order with the reports. */
  #answer({ op, args, id }: Call): void {
    const reply = (result: unknown) => id && this.server.send({ id, result });
    const fail = (error: unknown) => (id ? this.server.send({ id, error: messageOf(error) }) : log(error));
    try {
      const result = invoke(this.calls, op, args);
      if (result instanceof Promise) result.then(reply, fail);
      else reply(result);
    } catch (error) {
      fail(error);
    }
  }

  #renewKeeperSoon(): void {
    clearImmediate(this.#renewal);
    this.#renewal = setImmediate(() => this.keeper.renew());
  }
}

/** Nothing happens if the target has gone meanwhile. */
function invoke(target: object | undefined, method: string, args: unknown[]): unknown {
  return target && Reflect.apply(Reflect.get(target, method), target, args);
}
