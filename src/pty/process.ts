// The one file that uses node-pty's private parts; the version is pinned. Its JavaScript wrapper decodes every read,
// spins while a child is not reading, and loses the last output of a child that exits quickly.
import { closeSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { attempt } from '../base/attempt.ts';
import { statOf } from '../base/process-identity.ts';
import { BatchedReads } from './batched-reads.ts';
import { FdWriter } from './fd-writer.ts';
import { openTty, readTty } from './tty.ts';
import type { Size } from './types.ts';

export interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

export interface Exit {
  /** Null when it is not known: only the host that started a program learns how it ended. */
  code: number | null;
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
const MAX_DRAINING_READS = 256;
/** The kernel gives at most 4095 bytes a read. */
const SHORT_READ_BYTES = 4000;
const drained = Buffer.allocUnsafeSlow(4096);
const ORPHAN_CHECK_MS = 250;

/** `isLate` marks output that has waited to be read, so that its length says nothing about its pace. */
type OnData = (bytes: Buffer, isLate: boolean) => void;

/** A program's terminal, as a host inherits it from the host before. */
export interface Tty {
  pid: number;
  fd: number;
  path: string;
}

/** A program on a pseudo-terminal. */
export class PtyProcess {
  readonly tty: Tty;
  readonly reads: BatchedReads;
  readonly #writer: FdWriter;
  #isOpen = true;

  constructor(source: Launch | Tty, size: Size, onData: OnData, onExit: (exit: Exit) => void) {
    const drain = (untilEmpty = false) => (this.#isOpen ? this.#drain(onData, untilEmpty) : 0);
    const finish = (code: number | null, signal: number) => {
      drain(true);
      this.#close();
      stream.destroy();
      closeSync(slave);
      onExit({ code, signal });
    };
    this.tty = 'fd' in source ? watchOrphan(source, () => finish(null, 0)) : fork(source, size, finish);
    // While we hold this side open, the kernel keeps what the child wrote last.
    const slave = openTty(this.tty.path);
    this.#writer = new FdWriter(this.tty.fd);
    const onRead = (bytes: Buffer) => {
      onData(bytes, false);
      this.reads.noteRead(bytes.length);
    };
    const stream = readTty(this.tty.fd, onRead).on('error', () => this.#close());
    this.reads = new BatchedReads({ pause: () => stream.pause(), resume: () => stream.resume(), drain });
  }

  /** Input that the program has not read yet, beyond what the kernel holds. */
  get backlog(): number {
    return this.#writer.backlog;
  }

  write(data: string | Buffer): void {
    this.#writer.write(data);
    this.reads.stop();
  }

  /** The name of the program that has the terminal now, for systems without /proc. */
  get foreground(): string {
    return (this.#isOpen && native.process(this.tty.fd)) || '';
  }

  resize({ cols, rows }: Size): void {
    if (this.#isOpen) native.resize(this.tty.fd, cols, rows, 0, 0);
  }

  #close(): void {
    this.#isOpen = false;
    this.#writer.close();
    this.reads.stop();
  }

  /** Reads what is waiting. A failed read throws, which is slow, so a batch ends at a read that did not fill the buffer. */
  #drain(onData: OnData, untilEmpty: boolean): number {
    let total = 0;
    for (let reads = 0; reads < MAX_DRAINING_READS; reads++) {
      // EAGAIN or EIO means that nothing is left.
      const length = attempt(() => readSync(this.tty.fd, drained)) ?? 0;
      if (length === 0) break;
      onData(drained.subarray(0, length), true);
      total += length;
      if (!untilEmpty && length < SHORT_READ_BYTES) break;
    }
    return total;
  }
}

function fork({ file, args, cwd, env }: Launch, { cols, rows }: Size, onExit: (code: number, signal: number) => void) {
  const pairs = Object.entries({ ...env, PWD: cwd }).map(([name, value]) => `${name}=${value}`);
  const child = native.fork(file, args, pairs, cwd, cols, rows, SAME_USER, SAME_USER, true, spawnHelper, onExit);
  return { pid: child.pid, fd: child.fd, path: child.pty };
}

/** Node has no way to wait for the end of a process that is not its child. */
function watchOrphan(tty: Tty, onExit: () => void): Tty {
  const timer = setInterval(() => {
    if (attempt(() => process.kill(tty.pid, 0)) && statOf(tty.pid)[0] !== 'Z') return;
    clearInterval(timer);
    onExit();
  }, ORPHAN_CHECK_MS);
  return tty;
}
