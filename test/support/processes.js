// What the tests ask about a process: of /proc on Linux, and of ps and lsof elsewhere.
import { readdirSync, readFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { isRunning as isRunningInProc, parentOf, processTree } from '../../bench/harness/processes.js';

const hasProc = process.platform === 'linux';
const linesOf = (file, ...args) => execaSync(file, args, { lines: true }).stdout;
const filesOf = (pid) => linesOf('/usr/sbin/lsof', '-n', '-p', String(pid), '-F', 'fn');

export function isRunning(pid) {
  if (hasProc) return isRunningInProc(pid);
  return /^[^Z]/.test(execaSync('ps', ['-o', 'state=', '-p', String(pid)], { reject: false }).stdout.trim());
}

/** The first child, or the first that runs the named program. */
export function childOf(pid, program = '') {
  const runs = (name) => name.trim().endsWith(program);
  if (hasProc)
    return processTree([pid]).find(
      (child) => parentOf(child) === pid && runs(readFileSync(`/proc/${child}/comm`, 'utf8')),
    );
  const rows = linesOf('ps', '-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'comm=').map((row) => row.trim().split(/\s+/));
  return Number(rows.find((row) => Number(row[1]) === pid && runs(row.at(-1)))[0]);
}

export function countDescriptors(pid) {
  return (hasProc ? readdirSync(`/proc/${pid}/fd`) : filesOf(pid).filter((line) => /^f\d/.test(line))).length;
}

/** Those that a server has accepted. */
export function countConnections({ pid, socket }) {
  const rows = hasProc ? readFileSync('/proc/net/unix', 'utf8').split('\n') : filesOf(pid);
  return rows.filter((row) => row.endsWith(socket)).length - 1;
}

/** Changes whenever the process has run. Without /proc, only when that added up to a hundredth of a second. */
export function activityOf(pid) {
  if (!hasProc) return linesOf('ps', '-o', 'time=', '-p', String(pid))[0];
  return /^voluntary_ctxt_switches:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
}

/** The shells that hold the terminals of the crew with this state folder. */
export function keepersOf(stateDir) {
  const isKeeper = (pid) => {
    try {
      const words = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
      return words.includes('crew keeper') && words.includes(stateDir);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').filter(isKeeper).map(Number);
}
