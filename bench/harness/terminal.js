import { writeSync } from 'node:fs';
import xterm from '@xterm/headless';
import pty from 'node-pty';
import { processTree, reap, signal } from './processes.js';
import { createResponder } from './queries.js';
import { COLUMNS, ROWS } from './size.js';
import { TIMEOUT_MS, until } from './until.js';

// Enough for any start-up. A flood is counted and scanned, but not kept.
const RECORDED_BYTES = 1e6;
/** After this much silence, a frame is taken to be complete. */
const QUIET_MS = 200;

/** The outer terminal. While a clock runs it only scans bytes, so that it is not what is measured. */
export class Terminal {
  bytes = 0;
  #pty;
  #respond = createResponder();
  #recording = [];
  #tail = '';
  #lastPieceAt = 0;
  #watcher;
  #ending;

  constructor([file, ...args], { cwd, env }) {
    this.#pty = pty.spawn(file, args, { cols: COLUMNS, rows: ROWS, cwd, env, encoding: null });
    this.#pty.onData((data) => this.#receive(data.toString('latin1'), performance.now()));
    this.#pty.onExit(({ exitCode, signal }) => {
      this.#ending = signal ? `signal ${signal}` : `code ${exitCode}`;
      this.#watcher?.fail();
    });
  }

  get pid() {
    return this.#pty.pid;
  }

  /** node-pty's own write goes through the thread pool, which would add to every latency. */
  write(text) {
    this.assertOpen('a key');
    writeSync(this.#pty.fd, text);
  }

  resize(columns, rows) {
    this.#pty.resize(columns, rows);
  }

  /** Milliseconds from these keys to the last byte that they cause. Nothing else may be drawing. */
  async timeFrame(keys) {
    const pressed = performance.now();
    this.write(keys);
    const isOver = () => this.#lastPieceAt > pressed && performance.now() - this.#lastPieceAt > QUIET_MS;
    await until(`the frame after ${JSON.stringify(keys)}`, isOver);
    return this.#lastPieceAt - pressed;
  }

  /** When the marker next arrives. It must be one character, which no painter can split with a cursor move. */
  next(marker, what) {
    const arrival = new Promise((resolve, reject) => {
      const settle = (callback, value) => {
        clearTimeout(timer);
        this.#watcher = undefined;
        callback(value);
      };
      const fail = () => settle(reject, this.#failure(what));
      const timer = setTimeout(fail, TIMEOUT_MS).unref();
      this.#tail = '';
      this.#watcher = { bytes: Buffer.from(marker).toString('latin1'), fail, found: (time) => settle(resolve, time) };
      if (this.#ending) fail();
    });
    // Callers wait only after they act. If acting throws, this must not end the whole run as well.
    arrival.catch(() => {});
    return arrival;
  }

  /** When this text first stood on the screen, by a replay of the start-up. The replay's own time does not count. */
  async firstShown(text, what) {
    const emulator = new xterm.Terminal({ cols: COLUMNS, rows: ROWS, scrollback: 0, allowProposedApi: true });
    try {
      for (let index = 0; ; index++) {
        await until(what, () => index < this.#recording.length || this.#ending).catch(() => {});
        if (index === this.#recording.length) throw this.#failure(what);
        const { piece, time } = this.#recording[index];
        await new Promise((resolve) => emulator.write(Buffer.from(piece, 'latin1'), resolve));
        for (let row = 0; row < ROWS; row++) {
          if (emulator.buffer.active.getLine(row).translateToString().includes(text)) return time;
        }
      }
    } finally {
      emulator.dispose();
    }
  }

  assertOpen(what) {
    if (this.#ending) throw this.#failure(what);
  }

  async close() {
    if (this.#ending) return;
    const pids = processTree([this.pid]);
    signal(this.pid, 'SIGHUP');
    await reap(pids);
  }

  #receive(piece, time) {
    if (this.bytes < RECORDED_BYTES) this.#recording.push({ piece, time });
    this.bytes += piece.length;
    this.#lastPieceAt = time;
    // A read may end inside a character.
    const text = this.#tail + piece;
    this.#tail = text.slice(-3);
    if (this.#watcher && text.includes(this.#watcher.bytes)) this.#watcher.found(time);
    const answers = this.#respond(piece);
    if (answers) this.#answer(answers);
  }

  #answer(answers) {
    try {
      this.write(answers);
    } catch {
      // The viewer asked and left, which the measure reports by itself.
    }
  }

  #failure(what) {
    const cause = this.#ending ? `The viewer ended with ${this.#ending} before` : `Waited ${TIMEOUT_MS / 1000} s for`;
    if (this.bytes >= RECORDED_BYTES) return new Error(`${cause} ${what}.`);
    const output = Buffer.from(this.#recording.map(({ piece }) => piece).join(''), 'latin1').toString();
    const words = output.replace(/(?:\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P][^\x07\x1b]*|\x1b\(?.|[\0- ─-╿])+/g, ' ');
    return new Error(`${cause} ${what}. Its last output: "${words.trim().slice(-200)}"`);
  }
}
