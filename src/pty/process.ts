// The one file that uses node-pty's private parts; the version is pinned. Its JavaScript wrapper decodes every read,
// spins while a child is not reading, and loses the last output of a child that exits quickly.
import { closeSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { FdWriter } from './fd-writer.ts';
import { foregroundCommand } from './process-tree.ts';
import { openTty, readTty } from './tty.ts';
import type { Size } from './types.ts';

export interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

export interface Exit {
  code: number;
  /** 0 when the program ended by itself. */
  signal: number;
}

interface Native {
  fork(...args: unknown[]): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, pixelWidth: number, pixelHeight: number): void;
  process(fd: number): string | undefined;
}

const require = createRequire(import.meta.url);
const UTILS = 'node-pty/lib/utils.js';
const { dir, module: native } = require(UTILS).loadNativeModule('pty') as { dir: string; module: Native };
const spawnHelper = resolve(dirname(require.resolve(UTILS)), dir, 'spawn-helper');
const SAME_USER = -1;
/** More than the kernel buffers, and a bound on a surviving grandchild that keeps writing. */
const MAX_FINAL_READS = 256;

/** A program on a pseudo-terminal. */
export class PtyProcess {
  readonly pid: number;
  readonly writer: FdWriter;
  readonly #fd: number;
  #isOpen = true;

  constructor(launch: Launch, { cols, rows }: Size, onData: (bytes: Buffer) => void, onExit: (exit: Exit) => void) {
    const { file, args, cwd } = launch;
    const env = Object.entries({ ...launch.env, PWD: cwd }).map(([name, value]) => `${name}=${value}`);
    const finish = (code: number, signal: number) => {
      if (this.#isOpen) this.#drain(onData);
      this.#close();
      stream.destroy();
      closeSync(slave);
      onExit({ code, signal });
    };
    const child = native.fork(file, args, env, cwd, cols, rows, SAME_USER, SAME_USER, true, spawnHelper, finish);
    this.pid = child.pid;
    this.#fd = child.fd;
    // While we hold this side open, the kernel keeps what the child wrote last.
    const slave = openTty(child.pty);
    this.writer = new FdWriter(child.fd);
    const stream = readTty(child.fd, onData).on('error', () => this.#close());
  }

  /** The command that has the terminal now. Without /proc, only its name. */
  get foreground(): string[] {
    if (!this.#isOpen) return [];
    return process.platform === 'linux' ? foregroundCommand(this.pid) : [native.process(this.#fd) ?? ''];
  }

  resize({ cols, rows }: Size): void {
    if (this.#isOpen) native.resize(this.#fd, cols, rows, 0, 0);
  }

  #close(): void {
    this.#isOpen = false;
    this.writer.close();
  }

  #drain(onData: (bytes: Buffer) => void): void {
    const buffer = Buffer.allocUnsafe(4096);
    try {
      for (let reads = 0; reads < MAX_FINAL_READS; reads++) {
        const length = readSync(this.#fd, buffer);
        if (length === 0) return;
        onData(buffer.subarray(0, length));
      }
    } catch {
      // EAGAIN or EIO: nothing is left.
    }
  }
}
