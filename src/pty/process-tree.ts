import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';

/** How long programs get to save their state. */
const GRACE_MS = 2000;
const POLL_MS = 15;

interface Entry {
  pid: number;
  parent: number;
  session: number;
}

export interface Tree {
  /** The session leader, while it lives. */
  leader: number | undefined;
  /** A NAME=value that only this tree has in its environment, which finds those that left the session too. */
  marker: string;
}

/** Ends every process of these trees: politely, then by force. */
export async function endTrees(trees: Tree[]): Promise<void> {
  const leaders = new Set(trees.flatMap(({ leader }) => leader ?? []));
  const markers = trees.map(({ marker }) => marker);
  const known = new Set<number>();
  const deadline = performance.now() + GRACE_MS;
  for (;;) {
    const alive = membersOf(await listProcesses(), ({ pid, session }) => {
      return known.has(pid) || leaders.has(pid) || leaders.has(session) || hasMarker(pid, markers);
    });
    const isLate = performance.now() > deadline;
    for (const pid of alive) {
      if (isLate) signal(pid, 'SIGKILL');
      // An interactive shell ignores SIGTERM, and a stopped job sees neither until it continues.
      else if (!known.has(pid)) for (const name of ['SIGHUP', 'SIGTERM', 'SIGCONT'] as const) signal(pid, name);
      known.add(pid);
    }
    // A process that outlasts SIGKILL is stuck in the kernel or is not ours to end.
    if (alive.length === 0 || performance.now() > deadline + GRACE_MS) return;
    await delay(POLL_MS);
  }
}

/** The words of the command in the foreground of this process's terminal. Linux only. */
export function foregroundCommand(pid: number): string[] {
  const stat = readProc(pid, 'stat');
  const group = stat.slice(stat.lastIndexOf(')') + 2).split(' ')[5];
  return readProc(group ?? 0, 'cmdline')
    .split('\0')
    .slice(0, -1);
}

function membersOf(table: Entry[], isRoot: (entry: Entry) => boolean): number[] {
  const found = new Set(table.filter(isRoot).map(({ pid }) => pid));
  for (const pid of found) for (const entry of table) if (entry.parent === pid) found.add(entry.pid);
  found.delete(process.pid);
  return [...found];
}

async function listProcesses(): Promise<Entry[]> {
  const rows =
    process.platform === 'linux'
      ? readdirSync('/proc').flatMap((pid) => (/^\d+$/.test(pid) ? [statFields(pid)] : []))
      : (await execa('ps', ['-A', '-o', 'pid=,state=,ppid=,pgid='], { lines: true })).stdout.map((line) =>
          line.trim().split(/\s+/),
        );
  return rows
    .filter(([, state]) => state && !state.startsWith('Z'))
    .map(([pid, , parent, session]) => ({ pid: Number(pid), parent: Number(parent), session: Number(session) }));
}

function statFields(pid: string): (string | undefined)[] {
  const stat = readProc(pid, 'stat');
  const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return [pid, state, parent, session];
}

function hasMarker(pid: number, markers: string[]): boolean {
  const environment = readProc(pid, 'environ');
  return markers.some((marker) => environment.includes(`${marker}\0`));
}

/** Empty for a process that has ended or is someone else's. */
function readProc(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended already.
  }
}
