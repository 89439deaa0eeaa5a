import { readFileSync } from 'node:fs';
import { attempt } from './attempt.ts';
import { runProgram } from './run-program.ts';

/** A value that differs between a live process and any other that had or will have its id. Undefined if it is not running. */
export function identityOf(pid: number): string | undefined {
  // A process that has ended stays in the table, as Z, until its parent has seen that.
  if (process.platform !== 'linux') {
    const env = { PATH: '/bin:/usr/bin', TZ: 'UTC' };
    const row = runProgram('ps', ['-o', 'state=', '-o', 'lstart=', '-p', String(pid)], { env }).stdout;
    return /^[^Z]\S*\s+(.+)/.exec(row.trim())?.[1];
  }
  const { 0: state, 19: startTime } = statOf(pid);
  if (!startTime || state === 'Z') return undefined;
  return attempt(() => `${readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()}/${startTime}`);
}

/** A process and its ancestors, nearest first. Without /proc, only the process itself. */
export function ancestryOf(pid: number): number[] {
  const chain: number[] = [];
  for (let next = pid; next > 1 && !chain.includes(next); next = Number(statOf(next)[1])) chain.push(next);
  return chain;
}

/** The words that a process was started with. Linux only. */
export function commandOfProcess(pid: number | string): string[] {
  return readProc(pid, 'cmdline', 'utf8').split('\0');
}

/** The fields of proc(5) after the name: the state, the parent, the group, the session and so on. */
export function statOf(pid: number | string): string[] {
  const stat = readProc(pid, 'stat');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

/** Empty for a process that has ended or is someone else's. */
export function readProc(pid: number | string, file: string, encoding: BufferEncoding = 'latin1'): string {
  return attempt(() => readFileSync(`/proc/${pid}/${file}`, encoding)) ?? '';
}
