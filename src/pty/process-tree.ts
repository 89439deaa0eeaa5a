import { readdirSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { attempt } from '../base/attempt.ts';
import { commandOfProcess, readProc, statOf } from '../base/process-identity.ts';
import { outputOf, runProgram } from '../base/run-program.ts';

/** How long programs get to save their state. */
const GRACE_MS = 2000;
const POLL_MS = 15;
/** For systems without /proc. A full path, because the server inherits its PATH from whichever command started it. */
const PS = '/bin/ps';

interface Entry {
  pid: number;
  parent: number;
  session: number;
  hasMarker(marker: string): boolean;
}

export interface Tree {
  /** The session leader, while it lives. */
  leader: number | undefined;
  /** A NAME=value that only this tree has in its environment. It also finds processes that have left the session. */
  marker: string;
}

/** Ends every process of these trees: with SIGHUP and SIGTERM first, and with SIGKILL after GRACE_MS. */
export async function endTrees(trees: Tree[]): Promise<void> {
  const known = new Set<number>();
  const deadline = performance.now() + GRACE_MS;
  for (;;) {
    const alive = await processesIn(trees, known);
    const isLate = performance.now() > deadline;
    for (const { pid } of alive) {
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

/** The words of the command in the foreground of this process's terminal. */
export function foregroundCommand(pid: number): string[] {
  if (process.platform !== 'linux') {
    const ask = (field: string, of: string) =>
      runProgram(PS, ['-ww', '-o', `${field}=`, '-p', of]).stdout.match(/\S+/g) ?? [];
    return ask('args', ask('tpgid', String(pid))[0] ?? '0');
  }
  return commandOfProcess(statOf(pid)[5] ?? 0).slice(0, -1);
}

/** The live processes of these trees. Those in `known` belong to them too. */
export async function processesIn(trees: Tree[], known = new Set<number>()): Promise<Entry[]> {
  const table = process.platform === 'linux' ? entriesInProc() : await entriesOfPs();
  const isRoot = ({ pid, session, hasMarker }: Entry) =>
    known.has(pid) || trees.some(({ leader, marker }) => leader === pid || leader === session || hasMarker(marker));
  const found = new Set(table.filter(isRoot));
  for (const { pid } of found) for (const entry of table) if (entry.parent === pid) found.add(entry);
  return [...found].filter(({ pid }) => pid !== process.pid);
}

/** Leaves out a process that has ended, which stays in the table in the state Z. */
function liveEntry([pid, state, parent, session]: (string | undefined)[], hasMarker: Entry['hasMarker']): Entry[] {
  if (!state || state.startsWith('Z')) return [];
  return [{ pid: Number(pid), parent: Number(parent), session: Number(session), hasMarker }];
}

function entriesInProc(): Entry[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const [state, parent, , session] = statOf(pid);
      let environment: string | undefined;
      const hasMarker = (marker: string) => {
        environment ??= readProc(pid, 'environ');
        return environment.includes(`${marker}\0`);
      };
      return liveEntry([pid, state, parent, session], hasMarker);
    });
}

/** On macOS ps shows no session, so the group stands in. `e`, without a dash, adds each environment to its command. */
async function entriesOfPs(): Promise<Entry[]> {
  const columns = ['pid', 'state', 'ppid', 'pgid', 'command'].flatMap((name) => ['-o', `${name}=`]);
  const lines = (await outputOf(PS, ['axeww', ...columns])).trimEnd().split('\n');
  return lines.flatMap((line) =>
    liveEntry(line.trim().split(/\s+/, 4), (marker) => `${line} `.includes(` ${marker} `)),
  );
}

/** The process may have ended already. */
const signal = (pid: number, name: NodeJS.Signals) => attempt(() => process.kill(pid, name));
