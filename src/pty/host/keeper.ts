import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, openSync, readFileSync } from 'node:fs';
import { attempt } from '../../base/attempt.ts';
import { type Daemon, STARTER } from '../../base/daemon.ts';
import { log } from '../../base/log.ts';
import { encodeFrame } from '../../protocol/wire.ts';
import type { HeldPane } from './hosted-pane.ts';

/**
 * Collects the kept values until the host's end of the pipe closes, and starts a new host with them on its input. It
 * gives up after half a minute of failures. If an upgrade has removed our Node, the one on PATH will do.
 */
const SCRIPT = `: crew keeper
PATH=$PATH:/usr/bin:/bin
kept=$(exec cat)
[ -x "$1" ] || { shift; set -- node "$@"; }
tries=0
until printf '%s\\n' "$kept" | "$@" || [ $((tries += 1)) = 30 ]; do sleep 1; done`;
/** A keeper has every change in its memory, so after this much a new one starts with only the latest values. */
const MAX_CHANGES_LENGTH = 1024 * 1024;
const RESTART_MS = 100;

/** What a keeper passes to the host that it starts. Later versions must go on reading this. */
export interface Inheritance {
  /** The socket that the host listens on. While the keeper has it, connections wait for the next host. */
  listener: number;
  socket: string;
  panes: HeldPane[];
  /** Without its environment, since anyone can read a command line. */
  server?: Omit<Daemon, 'env'>;
  /** The displays that have dropped input, of which no server has heard yet. */
  lostInput: string[];
}

/**
 * A shell that has every terminal open, so that none closes when the host dies. Node cannot send a descriptor to a
 * running process, so each change to what is held takes a new keeper.
 */
export class Keeper {
  readonly #nothing = openSync('/dev/null', 'r');
  #child: ChildProcess | undefined;
  #changesLength = 0;
  /** The server's kept values. The keeper has them too, in case the server dies before the next host is up. */
  kept = new Map<string, unknown>();

  constructor(
    /** How to start the next host. */
    public host: Daemon,
    private readonly inheritance: () => Inheritance,
  ) {}

  renew(): void {
    const inheritance = this.inheritance();
    const { file, args, env } = this.host;
    const stdio = this.#stdio(['pipe', 'ignore', 'inherit'], (fd) => fd);
    const words = ['-c', SCRIPT, 'crew keeper', file, ...args, JSON.stringify(inheritance)];
    const child = spawn('/bin/sh', words, { env, stdio, detached: true });
    child.on('error', log);
    // Out of processes or descriptors: the former keeper is better than none.
    if (!child.pid) return;
    child.stdin!.on('error', () => {}).write([...this.kept].map(encodeFrame).join(''));
    this.#changesLength = 0;
    child.on('exit', () => setTimeout(() => this.#child === child && this.renew(), RESTART_MS));
    this.dismiss();
    this.#child = child;
  }

  /** A value of null removes the key. */
  keep(key: string, value: unknown): void {
    if (value === null) this.kept.delete(key);
    else this.kept.set(key, value);
    const line = encodeFrame([key, value]);
    this.#child?.stdin?.write(line);
    this.#changesLength += line.length;
    if (this.#child && this.#changesLength > MAX_CHANGES_LENGTH) this.renew();
  }

  /** Takes the kept values from the keeper that started this host. The last line may have been cut off. */
  inheritKept(): void {
    for (const line of readFileSync(0, 'utf8').split('\n'))
      attempt(() => this.keep(...(JSON.parse(line) as [string, unknown])));
  }

  dismiss(): void {
    const pid = this.#child?.exitCode === null && !this.#child.signalCode && this.#child.pid;
    // The whole group, since its `cat` has the terminals open too.
    if (pid) attempt(() => process.kill(-pid, 'SIGKILL'));
    this.#child = undefined;
  }

  /**
   * Starts a program without the held descriptors, with which it could read and type into any terminal. node-pty opens
   * them without close-on-exec, and Node has no call that sets that flag.
   */
  spawnApart({ file, args, env }: Daemon): ChildProcess {
    const stdio = this.#stdio(['ignore', 'ignore', 'inherit'], () => this.#nothing);
    stdio[STARTER] = this.#nothing;
    return spawn(existsSync(file) ? file : 'node', args, { env, stdio, detached: true });
  }

  /** Each descriptor keeps its number in the child, so that the child has no second copy of it. */
  #stdio(standard: ('pipe' | 'ignore' | 'inherit')[], give: (fd: number) => number) {
    const { listener, panes } = this.inheritance();
    const slots: ((typeof standard)[number] | number)[] = standard;
    const held = [listener, ...panes.flatMap(({ tty, spool = [] }) => [...spool, ...(tty ? [tty.fd] : [])])];
    for (const fd of held) slots[fd] = give(fd);
    return Array.from(slots, (slot) => slot ?? 'ignore');
  }
}
