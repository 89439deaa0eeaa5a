// node-pty opens each terminal without close-on-exec, and Node has no call that sets the flag. A program that inherited a
// member's terminal could read it and type into it, and would keep it open after the member has gone.
import childProcess, { ChildProcess, type StdioOptions } from 'node:child_process';
import { openSync, readdirSync, readFileSync } from 'node:fs';
import { attempt } from '../base/attempt.ts';

const CLOSE_ON_EXEC = 0o2000000;
const STANDARD_STREAMS = 3;

type Options = { stdio?: StdioOptions };
type Spawner = { spawn(this: ChildProcess, options: Options): unknown };

/**
 * From now on, a program that this process starts gets /dev/null in place of each descriptor that it was not given. This
 * wraps Node's own functions, since libraries start programs too. On macOS, libuv passes on only what it is asked to.
 */
export function keepDescriptorsPrivate(): void {
  if (process.platform !== 'linux') return;
  const nothing = openSync('/dev/null', 'r');
  const covered = ({ stdio = 'pipe', ...options }: Options = {}): Options => {
    const slots = Array.isArray(stdio) ? [...stdio] : Array(STANDARD_STREAMS).fill(stdio);
    for (const fd of inheritable()) if (fd >= slots.length) slots[fd] = nothing;
    return { ...options, stdio: Array.from(slots) };
  };
  const prototype = ChildProcess.prototype as unknown as Spawner;
  const { spawn } = prototype;
  const { spawnSync } = childProcess;
  prototype.spawn = function (options) {
    return spawn.call(this, covered(options));
  };
  childProcess.spawnSync = ((file: string, args: string[], options?: Options) =>
    spawnSync(file, args, covered(options))) as typeof spawnSync;
}

/** The open descriptors that a child process would inherit, in rising order. */
function inheritable(): number[] {
  const flagsOf = (fd: number) =>
    attempt(() => /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))?.[1]);
  return (attempt(() => readdirSync('/proc/self/fd')) ?? [])
    .map(Number)
    .filter((fd) => {
      const flags = fd >= STANDARD_STREAMS && flagsOf(fd);
      return flags && !(Number.parseInt(flags, 8) & CLOSE_ON_EXEC);
    })
    .sort((a, b) => a - b);
}
