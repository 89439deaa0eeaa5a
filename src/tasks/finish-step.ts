// Finishes the gate or the merge that the ledger says is under way.
import { git, stageAll, tryGit } from '../base/git.ts';
import { withLock } from '../base/lock.ts';
import { lastLine } from '../protocol/text.ts';
import { commit } from './commits/commit.ts';
import { messagesFor } from './commits/commit-message.ts';
import { withRemovalHooks } from './extensions.ts';
import { blockedFor, needsOfBase } from './gate/base-needs.ts';
import type { GateResult, Progress } from './gate/commands.ts';
import { gate } from './gate/gate.ts';
import { objectToInnerRepositories } from './gate/inner-repositories.ts';
import { describeLeftOut } from './gate/left-out.ts';
import { isInScope, stateOf, worktreeOf } from './gate/scope.ts';
import { describeStrays } from './grants/strays.ts';
import { conflictMarkers } from './merge/into-worktree.ts';
import { recoverMerge } from './merge/merge.ts';
import { openRound } from './steps.ts';
import { reload, type Task, withTaskLock } from './task.ts';
import { advance, NO_EVIDENCE } from './transitions.ts';
import { cleanUp } from './worktrees/remove.ts';

/** The lock waits for a job that a killed server has left running. */
export function finishStep(found: Task, by: string, progress?: Progress): Promise<Task> {
  return withTaskLock(found, 'settle', async (task) => {
    if (!task.record.intent) return task.record.isHandedOver ? gateAndOpenReview(task, by, progress) : task;
    const recovered = await withLock(task.project.stateDir, 'landing', () => recoverMerge(reload(task), by));
    if (recovered.record.merged) await withRemovalHooks(recovered, () => cleanUp(recovered));
    return recovered;
  });
}

/** Commits what the worker left, gates it, and opens the review or hands the failure back. */
async function gateAndOpenReview(found: Task, by: string, progress?: Progress): Promise<Task> {
  const refusal = await commitWork(found);
  const { task, result }: { task: Task; result: GateResult } = refusal
    ? { task: found, result: { ok: false, output: refusal } }
    : await gate(found, by, progress);
  if (result.ok) return askAboutLeftOut(task, by) ?? openRound(task, by);
  const failed = { ...NO_EVIDENCE, gate: { ok: false, output: result.output } };
  const needs = await needsOfBase(task, result, progress);
  if (needs.length > 0) return advance(reload(task), 'block', by, { ...failed, blocked: blockedFor(needs) });
  const gateFailures = task.record.gateFailures + 1;
  const change = {
    ...failed,
    gateFailures,
    feedback: `The gate failed. Mend this, then call done again.\n\n${result.output}`,
  };
  if (gateFailures < task.config.gateFailures) return advance(task, 'send back', by, change);
  const reason = `the gate failed ${gateFailures} times: ${lastLine(result.output)}`;
  return advance(task, 'block', by, { ...change, blocked: { by: 'gate', reason } });
}

/** Tells the worker, once, of new files that git ignores. If they stay ignored, the card names them. */
function askAboutLeftOut(task: Task, by: string): Task | undefined {
  const { stamp, crewing, worker, hasHeardOfLeftOut } = task.record;
  if (!stamp?.leftOut || !crewing || worker || hasHeardOfLeftOut) return undefined;
  const feedback = `${describeLeftOut(stamp.leftOut)} If none of it does, leave it. Then call done again.`;
  return advance(task, 'send back', by, { ...NO_EVIDENCE, hasHeardOfLeftOut: true, feedback });
}

/** Commits what the worker has left. Returns the reason if the work cannot be committed. */
async function commitWork(task: Task): Promise<string | undefined> {
  const dir = worktreeOf(task);
  const { dirty } = stateOf(task, dir);
  const isMerging = tryGit(dir, ['rev-parse', '--verify', '--quiet', 'MERGE_HEAD']).ok;
  // During a merge, the base's own changes are staged too. The gate judges the result.
  const strays = isMerging ? [] : dirty.filter((path) => !isInScope(task, path));
  if (strays.length > 0) return describeStrays(task, strays);
  const unresolved = isMerging ? conflictMarkers(task, dir) : [];
  if (unresolved.length > 0) return `Conflict markers are left:\n${unresolved.join('\n')}`;
  if (dirty.length === 0 && !isMerging) return undefined;
  const inner = objectToInnerRepositories(dir, dirty);
  if (inner) return inner;
  // The gate names whatever could not be staged.
  stageAll(dir);
  if (!isMerging) git(dir, ['reset', '--quiet', '--', ...task.terms.bookkeeping]);
  const refusal = await commit(task, dir, messagesFor(task));
  return refusal && `A git hook of the repository refuses the commit:\n${refusal}`;
}
