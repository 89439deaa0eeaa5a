import { EventEmitter, once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { attempt } from '../../base/attempt.ts';
import { type Daemon, daemonOf, startDaemon } from '../../base/daemon.ts';
import { Kept } from '../../base/kept.ts';
import { hostLock, isHeld } from '../../base/lock.ts';
import { log } from '../../base/log.ts';
import { isPrivate } from '../../base/private.ts';
import { outputOf } from '../../base/run-program.ts';
import { CrewError } from '../../protocol/errors.ts';
import { encodeFrame, readFrames } from '../../protocol/wire.ts';
import { buildOf } from '../host/build.ts';
import type { HostCalls } from '../host/host.ts';
import type { Call, DisplayNews, Greeting, HostMessage, OpenPane, PaneReport } from '../host/messages.ts';
import { HangWatch } from './hang-watch.ts';

const RETRY_MS = 20;
/** A keeper whose socket has been deleted gets this long to start its host, before a new one is started here. */
const KEEPER_MS = 1000;

type Op = keyof HostCalls;
type Pending = { call: Call; isRepeatable: boolean; resolve(result: never): void; reject(error: unknown): void };

interface LinkEvents {
  /** A new host has taken over, with these panes. None, if the last host's keeper died with it. */
  replaced: [panes: OpenPane[]];
  report: [PaneReport];
  news: [display: string, news: DisplayNews];
}

/** The server's connection to the terminal host. It starts a host when one is needed, and waits for the next when one dies. */
export class HostLink extends EventEmitter<LinkEvents> {
  readonly kept = new Kept();
  /** Where viewers reach the host. */
  address = { socket: '', pid: 0 };
  readonly #build: string;
  readonly #pending = new Map<number, Pending>();
  #socket: Socket | undefined;
  /** A host is replaced once at most, even if crew is upgraded again meanwhile. */
  #hasReplaced = false;
  #connecting: Promise<unknown> | undefined;
  readonly #hangWatch: HangWatch;
  #hasMetHost = false;
  #lastId = 0;
  #isClosed = false;

  constructor(
    private readonly stateDir: string,
    private readonly script: string,
    private server: Daemon,
  ) {
    super();
    this.setMaxListeners(0);
    this.#build = buildOf(script);
    this.#hangWatch = new HangWatch(stateDir);
    this.kept.on('change', (key, value) => this.tell('keep', key, value ?? null));
  }

  /** Joins the host of the server before this one, if there is one, and returns its panes. */
  async join(): Promise<OpenPane[]> {
    return (await this.#connect())?.panes ?? [];
  }

  /** Has a host running soon. */
  start(): void {
    if (this.#socket || this.#isClosed) return;
    this.#connecting ??= this.#reconnect()
      .catch((error) => {
        if (this.#pending.size === 0) log(error);
        for (const { reject } of this.#pending.values()) reject(error);
        this.#pending.clear();
        this.#hangWatch.noteAnswer(false);
      })
      .finally(() => (this.#connecting = undefined));
  }

  /** A call that a dying host has left unanswered goes to the next host, unless it must not be made twice. */
  ask<Name extends Op>(op: Name, args: Parameters<HostCalls[Name]>, isRepeatable = true) {
    return new Promise<Awaited<ReturnType<HostCalls[Name]>> | undefined>((resolve, reject) => {
      const call = { op, args, id: ++this.#lastId };
      this.#pending.set(call.id, { call, isRepeatable, resolve, reject });
      if (this.#socket) this.#write(call);
      else this.start();
      this.#hangWatch.expectAnswer();
    });
  }

  /** A call with no answer. While there is no host it is dropped, so its caller must catch up on `replaced`. */
  tell<Name extends Op>(op: Name, ...args: Parameters<HostCalls[Name]>): void {
    this.#write({ op, args });
  }

  /** Ends the host, and with it every terminal. */
  async quit(): Promise<void> {
    this.#isClosed = true;
    await this.#connecting;
    if (!this.#socket) return;
    this.tell('quit');
    await new Promise((resolve) => this.#socket!.on('close', resolve));
  }

  /** Has the host start this server when the present one has gone. */
  async leaveTo(server: Daemon): Promise<void> {
    this.server = server;
    await this.ask('serveWith', [server]);
  }

  async #reconnect(): Promise<void> {
    let greeting = await this.#connect();
    if (!greeting && this.#hasMetHost) greeting = await delay(KEEPER_MS).then(() => this.#connect());
    while (!greeting) {
      await startDaemon(daemonOf(this.script, [this.stateDir]), this.stateDir, 'terminal host');
      greeting = await this.#connect();
    }
    const waiting = [...this.#pending.values()];
    this.emit('replaced', greeting.panes);
    // Only now, when the new host has been told of the guards that are held.
    for (const { call } of waiting) this.#write(call);
  }

  /** Undefined when neither a host nor a keeper is there. */
  async #connect(): Promise<Greeting | undefined> {
    for (;;) {
      const lock = hostLock(this.stateDir).read();
      const socket = lock && isPrivate(dirname(lock.socket)) ? await open(lock.socket) : undefined;
      if (!lock || (!socket && !isHeld(lock))) return undefined;
      const greeting = socket && (await this.#greet(socket, lock.socket));
      if (greeting) return greeting;
      await delay(RETRY_MS);
    }
  }

  /** Undefined when the host has gone meanwhile, or is of another build and has been told to make way. */
  async #greet(socket: Socket, path: string): Promise<Greeting | undefined> {
    const closed = new Promise<undefined>((resolve) => socket.on('close', () => resolve(undefined)));
    let isGreeted = false;
    const greeted = new Promise<Greeting>((resolve) => {
      const onFrame = (message: HostMessage) => {
        if (!isGreeted) resolve((message as { result: Greeting }).result);
        else if (this.#socket === socket) this.#receive(message);
        isGreeted = true;
      };
      readFrames(socket, Number.POSITIVE_INFINITY, (frame) => onFrame(frame as HostMessage), log);
    });
    socket.write(encodeFrame({ op: 'hello', args: [{ server: this.server }], id: -1 }));
    this.#hangWatch.expectAnswer();
    const greeting = await Promise.race([greeted, closed]);
    this.#hangWatch.noteAnswer(this.#pending.size > 0);
    if (!greeting) return undefined;
    if (!this.#hasMetHost) for (const [key, value] of greeting.kept) this.kept.values.set(key, value);
    this.#hasMetHost = true;
    this.address = { socket: path, pid: greeting.pid };
    if (greeting.build === this.#build || this.#hasReplaced) {
      this.#use(socket, greeting);
      return greeting;
    }
    // crew was upgraded in place, and this server is the outdated one. The host starts the installed server next.
    if (greeting.build === attempt(() => buildOf(this.script))) process.exit(0);
    const successor = daemonOf(this.script, [this.stateDir]);
    await outputOf(successor.file, [this.script]).catch((error) => {
      throw new CrewError(`This version's terminal host cannot run: ${error.message}`, 'unreachable');
    });
    this.#hasReplaced = true;
    socket.write(encodeFrame({ op: 'replace', args: [successor] }));
    return closed;
  }

  #use(socket: Socket, { kept }: Greeting): void {
    this.#socket = socket;
    const known = new Map(kept);
    for (const key of new Set([...known.keys(), ...this.kept.values.keys()])) {
      const value = this.kept.values.get(key);
      if (value !== known.get(key)) this.tell('keep', key, value ?? null);
    }
    socket.on('close', () => {
      this.#socket = undefined;
      for (const [id, { isRepeatable, resolve }] of this.#pending)
        if (!isRepeatable && this.#pending.delete(id)) resolve(undefined as never);
      this.start();
    });
  }

  #write(call: Call): void {
    if (this.#socket?.writable) this.#socket.write(encodeFrame(call));
  }

  #receive(message: HostMessage): void {
    try {
      if ('report' in message) this.emit('report', message.report);
      else if ('news' in message) this.emit('news', message.display, message.news);
      else {
        const pending = this.#pending.get(message.id);
        this.#pending.delete(message.id);
        this.#hangWatch.noteAnswer(this.#pending.size > 0);
        if (message.error === undefined) pending?.resolve(message.result as never);
        else pending?.reject(new Error(message.error));
      }
    } catch (error) {
      // Thrown later, since a fault in a listener must not end the reading.
      queueMicrotask(() => {
        throw error;
      });
    }
  }
}

async function open(path: string): Promise<Socket | undefined> {
  const socket = connect(path).on('error', () => {});
  return once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}
