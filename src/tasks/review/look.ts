// One look at a task's diff, whole or since the look before.
import { checkoutOf } from '../../project/checkouts.ts';
import type { DiffInfo, Pin } from '../../protocol/diff.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Actor } from '../../protocol/members.ts';
import { fingerprint } from '../board/card.ts';
import type { Task } from '../task.ts';
import { patchOf, rangeOf, rangeSince } from './changes.ts';
import { changeNotes, readNotes } from './review-notes.ts';

export interface Look {
  /** Only what changed since the commit that was looked at before. */
  new?: boolean;
  context?: number;
  /** The commits of an earlier look, to show again. */
  pin?: Pin;
}

/**
 * A task's diff. When the person asks for the latest diff, its commit is recorded, so that `--new` can compare with it.
 */
export async function look(task: Task, args: Look, caller: Actor): Promise<{ info: DiffInfo; patch: string }> {
  const { id, project, terms, record } = task;
  if (!Number.isInteger(args.context ?? 0)) throw new CrewError('--context takes a whole number.');
  const pin = args.pin ?? pinLatest(task);
  const whole = { from: pin.fork, head: pin.head };
  const range = (args.new && pin.lastLook && rangeSince(task, whole, pin.lastLook)) || whole;
  const patch = patchOf(task, range, args.context).toString();
  if (caller.kind === 'person' && !record.merged && !args.pin && readNotes(task).looks[0] !== pin.head)
    await changeNotes(task, ({ looks }) => ({ looks: [...new Set([pin.head, ...looks])].slice(0, 2) }));
  const worktree = checkoutOf(project, terms.branch)?.dir;
  const { comments } = readNotes(task);
  const isNew = range !== whole;
  const info = { id, title: terms.title, ...pin, from: range.from, isNew, root: project.root, worktree, comments };
  return { info, patch };
}

function pinLatest(task: Task): Pin {
  const { id, record } = task;
  const whole = rangeOf(task);
  if (!whole) throw new CrewError(`Task ${id} has no branch yet, so it has no diff. Run: crew run ${id}`, 'failed');
  // Looks at the present commit do not count, so `--new` shows the same diff for a whole round.
  const lastLook = record.merged ? undefined : readNotes(task).looks.find((commit) => commit !== whole.head);
  return { seen: fingerprint(task), fork: whole.from, head: whole.head, lastLook };
}
