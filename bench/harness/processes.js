import { readdirSync, readFileSync } from 'node:fs';
import { sum } from './statistics.js';
import { until } from './until.js';

/** These processes and their descendants, without the branches that start at `excluded`. */
export function processTree(roots, excluded = []) {
  const parents = allProcesses().map((pid) => [pid, parentOf(pid)]);
  const tree = new Set(roots.filter(isRunning));
  for (const pid of tree) {
    for (const [child, parent] of parents) if (parent === pid && !excluded.includes(child)) tree.add(child);
  }
  return [...tree];
}

export const allProcesses = () => readdirSync('/proc').map(Number).filter(Boolean);

export const wordsOf = (pid) => read(`${pid}/cmdline`).split('\0').filter(Boolean);

export const parentOf = (pid) => Number(stat(pid)[1]);

export const isRunning = (pid) => !['', 'Z', 'X'].includes(stat(pid)[0]);

/** Gives processes that were asked to end a moment, then kills what is left. */
export async function reap(pids) {
  const ended = () => until('the processes to end', () => !pids.some(isRunning), 3000);
  await ended().catch(() => {
    for (const pid of pids.filter(isRunning)) signal(pid, 'SIGKILL');
    return ended();
  });
}

export function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Proportional set size: a page that several processes share is split among them. */
export const pssBytes = (pids) => 1024 * sum(pids.map((pid) => field(read(`${pid}/smaps_rollup`), 'Pss')));

/** Each thread's time on a processor and its context switches so far, by thread id. */
export function threadCounters(pids) {
  const counters = new Map();
  for (const pid of pids) {
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      // schedstat counts nanoseconds; the 10 ms ticks of stat cannot resolve a nearly idle process.
      const schedule = read(`${pid}/task/${thread}/schedstat`);
      const status = read(`${pid}/task/${thread}/status`);
      if (!schedule || !status) continue;
      counters.set(thread, {
        cpuMs: Number.parseInt(schedule, 10) / 1e6,
        switches: field(status, 'voluntary_ctxt_switches') + field(status, 'nonvoluntary_ctxt_switches'),
      });
    }
  }
  if (counters.size === 0) throw new Error('This kernel reports no schedstat for threads.');
  return counters;
}

// The fields after the command's name, which may itself hold spaces and brackets.
function stat(pid) {
  const text = read(`${pid}/stat`);
  return text.slice(text.lastIndexOf(')') + 2).split(' ');
}

function field(text, name) {
  const match = text.match(new RegExp(`^${name}:\\s+(\\d+)`, 'm'));
  if (!match) throw new Error(`/proc gave no ${name} for one of the processes.`);
  return Number(match[1]);
}

// Any process may end between being listed and being read.
function read(path) {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    return '';
  }
}
