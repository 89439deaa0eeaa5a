import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { READY } from '../loads/markers.js';
import { isRunning, processTree, reap } from './processes.js';
import { createSandbox } from './sandbox.js';
import { Terminal } from './terminal.js';
import { until } from './until.js';

const sessions = new Set();
let interrupted = false;

/** Runs `use` with a fresh instance of the subject, and leaves no process behind. */
export async function withSession(subject, use) {
  if (interrupted) await new Promise(() => {});
  const session = new Session(subject);
  sessions.add(session);
  try {
    const figures = await use(session);
    session.assertHealthy();
    return figures;
  } finally {
    await session.close();
    sessions.delete(session);
  }
}

/** For an interrupted run: closes what is open, and lets nothing more start. */
export function closeSessions() {
  interrupted = true;
  return Promise.allSettled([...sessions].map((session) => session.close()));
}

class Session {
  sandbox = createSandbox();
  terminal;
  /** The sizes of what `start` puts around crew's panes. */
  workplace = {};
  #second;
  #panes = [];
  #server;
  #starting;
  #closing;

  constructor(subject) {
    this.driver = subject.drive(this.sandbox);
  }

  /** Starts the panes and a viewer that shows the first of them. */
  async open(panes) {
    await this.start(panes);
    await this.view(this.driver.viewer).next(READY, 'the first pane');
    await this.ready();
    // Viewers go on negotiating with the terminal after their first frame.
    await sleep(200);
  }

  start(panes) {
    this.#panes = panes;
    const wrapped = panes.map(({ name, command }) => ({ name, command: this.#wrap(name, command) }));
    this.#starting = this.driver.start(wrapped, this);
    return this.#starting;
  }

  /** Waits until every pane's program runs. */
  async ready() {
    await until('every pane to start', () => this.#panes.every(({ name }) => this.#has(`${name}.ready`)));
    this.#server = await this.driver.serverPid(this.#panePids());
  }

  view(command) {
    this.terminal = new Terminal(command, this.sandbox);
    return this.terminal;
  }

  secondView(command) {
    this.#second = new Terminal(command, this.sandbox);
    return this.#second;
  }

  /** Lets a waiting pane print its text. */
  go(name) {
    // Opening a FIFO for reading too never blocks, even if the pane has died.
    writeFileSync(this.sandbox.path(`${name}.go`), '\n', { flag: 'r+' });
  }

  /** Waits until the pane's program has written all its text, which the subject may not have parsed yet. */
  printed(name) {
    return until(`pane ${name} to finish printing`, () => {
      this.terminal.assertOpen('the end of the text');
      return this.#has(`${name}.done`);
    });
  }

  /** The multiplexer itself: server, viewer and whatever they started, except the programs in panes. */
  ownPids() {
    return processTree([this.#server, this.terminal.pid], this.#panePids());
  }

  /** A subject that lost a process would otherwise look thrifty. */
  assertHealthy() {
    this.terminal?.assertOpen('the end of the measure');
    if (this.#server && !isRunning(this.#server)) throw new Error('The server ended before the measure was complete.');
    const lost = this.#panes.find(({ name }) => !isRunning(this.#pidOf(name)));
    if (lost) throw new Error(`The program in pane ${lost.name} ended before the measure was complete.`);
  }

  async closeViewer() {
    await this.terminal.close();
    this.terminal = undefined;
  }

  /** Ends the server, the viewer and the panes. The sandbox can be used again. */
  async stop() {
    await this.#starting?.catch(() => {});
    const pids = processTree(
      [this.#server, this.terminal?.pid, this.#second?.pid, ...this.#panePids()].filter(Boolean),
    );
    // A subject that never started, or crashed, cannot stop; its processes are killed all the same.
    await this.driver.stop().catch(() => {});
    await reap(pids);
    this.terminal = this.#server = undefined;
    this.#panes = [];
  }

  close() {
    this.#closing ??= this.stop();
    return this.#closing;
  }

  // Each program leaves its pid, and finds its signal files through $PANE.
  #wrap(name, command) {
    const script = 'export PANE="$0"; echo $$ > "$PANE.pid"; exec "$@"';
    return ['/bin/sh', '-c', script, this.sandbox.path(name), ...command];
  }

  #has(file) {
    return existsSync(this.sandbox.path(file));
  }

  #pidOf(name) {
    return this.#has(`${name}.pid`) ? Number(readFileSync(this.sandbox.path(`${name}.pid`), 'utf8')) : 0;
  }

  #panePids() {
    return this.#panes.map(({ name }) => this.#pidOf(name)).filter(Boolean);
  }
}
