// Tells a client's own processes from those that its agent has left running.
import { commandOfProcess } from '../../base/process-identity.ts';
import { processesIn } from '../../pty/process-tree.ts';
import type { Member } from '../member.ts';

const AT_REST = 'own processes';

/** Call when a member's first turn begins. What runs then is the client itself, with its servers. */
export async function noteOwnProcesses(member: Member): Promise<void> {
  if (member.notes.get(AT_REST)) return;
  const pids = (await treeOf(member)).map(({ pid }) => pid);
  if (!member.isGone && !member.notes.get(AT_REST)) member.notes.set(AT_REST, pids);
}

/** The command of a process that sleeping would end. crew's own helpers, which come and go, are in `stateDir`. */
export async function backgroundProcessOf(member: Member, stateDir: string): Promise<string | undefined> {
  const own = member.notes.get<number[]>(AT_REST);
  if (!own) return undefined;
  const isCrews = (pid: number) => commandOfProcess(pid).some((word) => word.startsWith(stateDir));
  const found = (await treeOf(member)).find(
    ({ pid, parent }) => !own.includes(pid) && !isCrews(pid) && !isCrews(parent),
  );
  return found && (commandOfProcess(found.pid).join(' ').trim() || `process ${found.pid}`);
}

function treeOf({ pane, entry }: Member) {
  return processesIn([{ leader: pane.pid, marker: `CREW_TOKEN=${entry.token}` }]);
}
