import { readFileSync } from 'node:fs';

/** What tells a live process from any other that had or will have its id. Undefined when there is none. */
export function identityOf(pid: number): string | undefined {
  try {
    if (process.platform !== 'linux') {
      const { execFileSync } = process.getBuiltinModule('node:child_process');
      const env = { PATH: '/bin:/usr/bin', TZ: 'UTC' };
      return execFileSync('ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8', env }).trim() || undefined;
    }
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // proc(5): after the name come the state and, 19 fields on, the start time.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return undefined;
    return `${readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()}/${fields[19]}`;
  } catch {
    return undefined;
  }
}
