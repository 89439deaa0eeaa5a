// The gate proves a task's commit and stamps it. The stamp holds until the code changes.
import { CrewError } from '../../protocol/errors.ts';
import type { TaskRecord } from '../../protocol/tasks.ts';
import { summarize } from '../../protocol/text.ts';
import { normalizedTerms } from '../changed-terms.ts';
import { describeStrays } from '../grants/strays.ts';
import { reload, type Task, withTaskLock } from '../task.ts';
import { advance, requireStage } from '../transitions.ts';
import { historyOf, markFork } from '../worktrees/base.ts';
import { copyLocalSettings } from '../worktrees/local-settings.ts';
import { noteMadeFiles } from '../worktrees/made-files.ts';
import { withWorktrees } from '../worktrees/worktree.ts';
import { commandsFor, inGateSlot, requireOwnCode, requireVerify } from './checks.ts';
import { type GateResult, type Progress, runCommands } from './commands.ts';
import { gateChangesIn } from './gate-changes.ts';
import { objectToInnerRepositories } from './inner-repositories.ts';
import { describeLeftOut, leftOutOf } from './left-out.ts';
import {
  changedBetween,
  checkoutOfTask,
  commentWarning,
  judgeScope,
  requireFiles,
  stateAsync,
  stateOf,
  worktreeOf,
} from './scope.ts';

/** Runs prepare, scope, verify and the checks on the task's worktree, and stamps its commit only if all pass on a clean tree. */
export function gate(found: Task, by: string, progress?: Progress): Promise<{ task: Task; result: GateResult }> {
  return withTaskLock(found, 'gate', async (task) => {
    requireStage(task, 'gate');
    // A gate that is interrupted, or cannot run, must not leave the earlier stamp valid.
    if (task.record.stamp) task = advance(task, 'begin gate', by, { stamp: undefined });
    const { stamp, ...result } = await inGateSlot(task, () => examineAndNote(task, progress), progress);
    const latest = reload(task);
    if (normalizedTerms(latest.terms) !== normalizedTerms(task.terms))
      throw new CrewError(`The terms of task ${task.id} changed during the gate. Run it again.`, 'outdated');
    return { task: advance(latest, 'gate', by, { stamp, gate: { ok: result.ok, output: result.output } }), result };
  });
}

/** Names the files that have changed since this commit was gated or reviewed. Undefined if there are none. */
export function staleness(task: Task, commit: string): string | undefined {
  const dir = worktreeOf(task);
  const { head, dirty } = stateOf(task, dir);
  const changed = [...dirty, ...changedBetween(task, dir, commit, head)];
  return changed.length > 0 ? `${summarize(changed)} changed since` : undefined;
}

/** Throws unless the gate has passed on the code that is there now. Returns the stamped commit. */
export function requireStamp(task: Task): string {
  const { stamp } = task.record;
  const isLonger = stamp && historyOf(task, task.project.root, stamp.commit).commits > stamp.commits;
  const stale = isLonger
    ? `its branch has commits that were taken off ${task.terms.base} since`
    : stamp && staleness(task, stamp.commit);
  if (stamp && !stale) return stamp.commit;
  throw new CrewError(
    `${stamp ? `The stamp of task ${task.id} is stale: ${stale}` : `Task ${task.id} has no stamp`}. Run: crew gate ${task.id}`,
    'failed',
  );
}

type Finding = GateResult & Pick<TaskRecord, 'stamp'>;

async function examineAndNote(task: Task, progress?: Progress): Promise<Finding> {
  requireFiles(task);
  requireVerify(task);
  const checkout = checkoutOfTask(task);
  if (checkout.dir === task.project.root) return examine(task, progress);
  // The reviewer starts after the gate, and must find the person's settings as they are by now.
  await withWorktrees(task.project, () => copyLocalSettings(task.project, checkout));
  const { ok, output, stamp, refused } = await noteMadeFiles(checkout, false, () => examine(task, progress));
  const leftOut = leftOutOf(task, checkout);
  if (leftOut.length === 0) return { ok, output, stamp, refused };
  // The board shows the last line of a failure, so the failure comes last.
  const lines = ok ? [output, describeLeftOut(leftOut)] : [describeLeftOut(leftOut), output];
  return { ok, output: lines.join('\n'), refused, stamp: stamp && { ...stamp, leftOut } };
}

async function examine(task: Task, progress?: Progress): Promise<Finding> {
  const { terms } = task;
  const dir = worktreeOf(task);
  const fail = (output: string) => ({ ok: false, output });
  const prepared = await runCommands(task, terms.prepare, dir, progress);
  if (!prepared.ok) return prepared;

  const readHistory = async () => {
    const history = historyOf(task, dir);
    return { ...history, committed: changedBetween(task, dir, history.from, history.tip) };
  };
  const [before, { from, tip, commits, committed }] = await Promise.all([stateAsync(task, dir), readHistory()]);
  const { changed, strays } = judgeScope(task, committed, before);
  if (strays.length > 0) return fail(describeStrays(task, strays));
  const inner = objectToInnerRepositories(dir, changed);
  if (inner) return fail(inner);
  if (changed.length === 0) return fail('Nothing was changed, so there is nothing to prove.');
  if (before.dirty.length > 0)
    return fail(`Not committed: ${summarize(before.dirty)}. The gate judges only committed work.`);
  const commands = commandsFor(terms, changed);
  if (commands.length === 0) return fail(`No check covers ${summarize(changed)}, and verify is not set.`);
  await requireOwnCode(task, dir, commands);
  const verifying = runCommands(task, commands, dir, progress);
  const warning = commentWarning(task, dir, from, changed, before);
  const gateChanges = gateChangesIn(task, { from, head: tip }, [...terms.prepare, ...commands], changed);
  const verified = await verifying;
  if (!verified.ok) return verified;
  const after = stateOf(task, dir);
  if (after.head !== tip || before.head !== tip || after.dirty.length > 0)
    return fail(
      `The worktree changed while verify ran: ${summarize(after.dirty) || 'a new commit'}. Files that verify makes belong in .gitignore.`,
    );

  markFork(dir, terms.branch, from);
  const stamp = { commit: tip, commits, at: new Date().toISOString(), ...(gateChanges.length > 0 && { gateChanges }) };
  return { ok: true, output: [verified.output, warning].filter(Boolean).join('\n'), stamp };
}
