import { readFileSync } from 'node:fs';
import { runProgram } from './run-program.ts';

/** What tells a live process from any other that had or will have its id. Undefined when there is none. */
export function identityOf(pid: number): string | undefined {
  try {
    if (process.platform !== 'linux') {
      const env = { PATH: '/bin:/usr/bin', TZ: 'UTC' };
      const row = runProgram('ps', ['-o', 'state=', '-o', 'lstart=', '-p', String(pid)], { env }).stdout;
      // One that has ended stays in the table, as Z, until its parent has seen that.
      return /^[^Z]\S*\s+(.+)/.exec(row.trim())?.[1];
    }
    const fields = statOf(pid);
    if (fields[0] === 'Z') return undefined;
    return `${readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()}/${fields[19]}`;
  } catch {
    return undefined;
  }
}

/** A process and those above it, nearest first. Linux only; elsewhere it is empty. */
export function ancestryOf(pid: number): number[] {
  const chain: number[] = [];
  try {
    for (let next = pid; next > 1 && !chain.includes(next); next = Number(statOf(next)[1])) chain.push(next);
  } catch {
    // It has ended, or there is no /proc.
  }
  return chain;
}

/** The words that a process was started with. Linux only. */
export function commandOfProcess(pid: number): string[] {
  return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
}

/** The fields of proc(5) after the name: the state, the parent and, at 19, the start time. */
function statOf(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}
