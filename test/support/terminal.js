import { setTimeout as delay } from 'node:timers/promises';
import { spawn } from 'node-pty';
import { onTestFinished, vi } from 'vitest';
import { Xterm } from '../../src/pty/xterm.ts';

const F_KEYS = ['OP', 'OQ', 'OR', 'OS', '[15~', '[17~', '[18~', '[19~', '[20~', '[21~', '[23~', '[24~'];
const KEYS = {
  ...Object.fromEntries(F_KEYS.map((sequence, index) => [`F${index + 1}`, `\x1b${sequence}`])),
  ...{ Enter: '\r', Tab: '\t', Backspace: '\x7f', Up: '\x1b[A', Down: '\x1b[B', Right: '\x1b[C', Left: '\x1b[D' },
  // The kitty form, which cannot be mistaken for Alt on the key that follows.
  Esc: '\x1b[27u',
  'Shift+F1': '\x1b[1;2P',
};

/** A program in a real pty, seen through an emulator as a person would see it. */
export class TestTerminal {
  raw = '';
  /** Keys wait for the view to open: before raw mode, the kernel would turn Enter into a line feed. */
  #early = '';

  constructor(file, args, { cols = 120, rows = 32, cwd, env }) {
    this.xterm = new Xterm({ cols, rows }, 0);
    this.term = this.xterm.term;
    this.pty = spawn(file, args, { cols, rows, cwd, env, name: env.TERM });
    this.term.onData((reply) => this.pty.write(reply));
    this.pty.onData((text) => {
      this.raw += text;
      this.xterm.parse(text);
      if (this.#early !== undefined && this.term.buffer.active.type === 'alternate') {
        this.pty.write(this.#early);
        this.#early = undefined;
      }
    });
    let hasExited = false;
    this.exited = new Promise((resolve) => this.pty.onExit(resolve)).finally(() => {
      hasExited = true;
    });
    onTestFinished(() => {
      if (!hasExited) this.pty.kill('SIGKILL');
    });
  }

  get lines() {
    const { active } = this.term.buffer;
    return Array.from({ length: this.term.rows }, (_, y) =>
      active
        .getLine(active.baseY + y)
        .translateToString(true)
        .trimEnd(),
    );
  }

  get text() {
    return this.lines.join('\n');
  }

  cell(x, y) {
    return this.term.buffer.active.getLine(y).getCell(x);
  }

  /** Where some text begins, on a row of narrow characters. */
  find(text) {
    const y = this.lines.findIndex((line) => line.includes(text));
    if (y < 0) throw new Error(`No "${text}" on the screen:\n${this.text}`);
    return { x: this.lines[y].indexOf(text), y };
  }

  /** Key names from KEYS; anything else is sent as it is. */
  press(...keys) {
    const bytes = keys.map((key) => KEYS[key] ?? key).join('');
    if (this.#early === undefined) this.pty.write(bytes);
    else this.#early += bytes;
  }

  mouse(code, { x, y }, final = 'M') {
    this.press(`\x1b[<${code};${x + 1};${y + 1}${final}`);
  }

  click(point) {
    this.mouse(0, point);
    this.mouse(0, point, 'm');
  }

  resize(cols, rows) {
    this.term.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  shows(pattern) {
    return this.#until(pattern, true);
  }

  /** Takes as long as a person would to read it. crew takes a quicker answer to a dialog for one that was typed ahead. */
  async reads(pattern) {
    await this.shows(pattern);
    await delay(550);
  }

  lacks(pattern) {
    return this.#until(pattern, false);
  }

  #until(pattern, isWanted) {
    const check = () => {
      const isShown = typeof pattern === 'string' ? this.text.includes(pattern) : pattern.test(this.text);
      if (isShown !== isWanted || this.term.modes.synchronizedOutputMode) {
        throw new Error(`The screen ${isWanted ? 'never showed' : 'kept showing'} ${pattern}:\n${this.text}`);
      }
    };
    return vi.waitFor(check, { timeout: 20_000, interval: 10 });
  }
}
