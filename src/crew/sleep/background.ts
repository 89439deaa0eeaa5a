// Tells a client's own processes from those that its agent has left running.

import { basename } from 'node:path';
import { commandOfProcess } from '../../base/process-identity.ts';
import { keepsSandbox } from '../../project/sandbox/stop.ts';
import { processesIn } from '../../pty/process-tree.ts';
import type { Member } from '../member.ts';

/** A member's notes of the processes that it had when it was first idle, and when its first turn began. */
const OWN = { idle: 'processes at rest', working: 'processes at first turn' };

/**
 * Call at each change of state. What runs at first is the client itself, with its servers. Some clients start those only
 * at their first turn, but all run the agent's commands in sessions of their own.
 */
export async function noteOwnProcesses(member: Member): Promise<void> {
  const { state, adapter, notes, pane } = member;
  const note = (state === 'idle' || (state === 'working' && adapter.kind === 'agent')) && OWN[state];
  if (!note || notes.get(note) || !(adapter.kind === 'agent' || adapter.canResume)) return;
  const own = (await treeOf(member)).filter(({ session }) => state === 'idle' || session === pane.pid);
  if (!member.isGone)
    notes.set(
      note,
      own.map(({ pid }) => pid),
    );
}

/** The command of a process that sleeping would end. crew's hooks and relays, which come and go, are scripts in `stateDir`. */
export async function backgroundProcessOf(member: Member, stateDir: string): Promise<string | undefined> {
  const own = Object.values(OWN).flatMap((note) => member.notes.get<number[]>(note) ?? []);
  const isCrews = (pid: number) => commandOfProcess(pid)[1]?.startsWith(stateDir);
  const isHelper = ({ pid, parent }: { pid: number; parent: number }) =>
    isCrews(pid) ||
    isCrews(parent) ||
    keepsSandbox(pid, parent) ||
    member.adapter.helpers?.includes(basename(commandOfProcess(pid)[0] ?? ''));
  const found = (await treeOf(member)).find((each) => !own.includes(each.pid) && !isHelper(each));
  const [program = '', ...args] = found ? commandOfProcess(found.pid) : [];
  return found && ([basename(program), ...args].join(' ').trim() || `process ${found.pid}`);
}

function treeOf({ pane, entry }: Member) {
  return processesIn([{ leader: pane.pid, marker: `CREW_TOKEN=${entry.token}` }]);
}
