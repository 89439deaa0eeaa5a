import { CrewError } from '../../protocol/errors.ts';
import type { TaskRecord } from '../../protocol/tasks.ts';
import { summarize } from '../../protocol/text.ts';
import { commandsOf, requireAccepted } from '../config/acceptance.ts';
import { inTurn } from '../lock.ts';
import { runShell } from '../shell.ts';
import { commandsFor, inGateSlot, requireVerify } from './checks.ts';
import {
  changedBetween,
  commentWarning,
  historyOf,
  judgeScope,
  requireFiles,
  stateMeanwhile,
  stateOf,
  worktreeOf,
} from './scope.ts';
import { findTask, type Repository, type Task } from './task.ts';
import { essenceOf } from './terms.ts';
import { advance, requireStage } from './transitions.ts';

export type Progress = (text: string) => void;

export interface GateResult {
  ok: boolean;
  /** The evidence, or what to mend. */
  output: string;
}

/** Runs prepare, scope, verify and the checks on the task's worktree, and stamps its commit only if all pass on a clean tree. */
export function gate(found: Task, by: string, progress?: Progress): Promise<{ task: Task; result: GateResult }> {
  return inTurn(found.project.stateDir, `gate-${found.id}`, async () => {
    let task = findTask(found, found.id);
    requireStage(task, 'gate');
    // A gate that is interrupted, or cannot run, must not leave the last stamp standing.
    if (task.record.stamp) task = advance(task, 'begin gate', by, { stamp: undefined });
    const { commit, commits, ...result } = await inGateSlot(task, () => examine(task, progress), progress);
    const latest = findTask(task, task.id);
    if (essenceOf(latest.terms) !== essenceOf(task.terms))
      throw new CrewError(`The terms of task ${task.id} changed during the gate. Run it again.`, 'failed');
    const stamp = commit ? { commit, commits: commits!, at: new Date().toISOString() } : undefined;
    return { task: advance(latest, 'gate', by, { stamp, gate: result }), result };
  });
}

/** Why evidence about a commit says nothing about the worktree as it is now. Undefined when it still does. */
export function staleness(task: Task, commit: string): string | undefined {
  const dir = worktreeOf(task);
  const { head, dirty } = stateOf(task, dir);
  const changed = [...dirty, ...changedBetween(task, dir, commit, head)];
  return changed.length > 0 ? `${summarize(changed)} changed since` : undefined;
}

/** Throws unless the gate has passed on the code that is there now. Returns the stamped commit. */
export function requireStamp(task: Task): string {
  const { stamp } = task.record;
  const stale = stamp ? staleness(task, stamp.commit) : undefined;
  if (stamp && !stale) return stamp.commit;
  throw new CrewError(
    `${stamp ? `The stamp of task ${task.id} is stale: ${stale}` : `Task ${task.id} has no stamp`}. Run: crew gate ${task.id}`,
    'failed',
  );
}

/**
 * Runs commands that the person has accepted, in turn, up to the first that fails. The output is the last one's, with a
 * line for each that passed before it.
 */
export async function runCommands(
  { project, config, record }: Repository & { record?: Pick<TaskRecord, 'port' | 'approved'> },
  commands: string[],
  cwd: string,
  progress?: Progress,
): Promise<GateResult> {
  requireAccepted(
    project,
    commands.filter((command) => !commandsOf(record?.approved).includes(command)),
  );
  const env = record?.port ? { CREW_PORT: String(record.port) } : undefined;
  let output = '';
  let passed = '';
  for (const command of commands) {
    progress?.(`$ ${command}\n`);
    const { ok, report, isNotFound } = await runShell(command, {
      cwd,
      env,
      timeoutSeconds: config.commandTimeoutSeconds,
      onOutput: progress,
    });
    if (!ok) return { ok, output: isNotFound ? `${report} A program that it names was not found.` : report };
    output = `${report}${passed}`;
    passed += `\n\`${command}\` passed.`;
  }
  return { ok: true, output };
}

async function examine(task: Task, progress?: Progress): Promise<GateResult & { commit?: string; commits?: number }> {
  const { terms } = task;
  requireFiles(task);
  requireVerify(task);
  const dir = worktreeOf(task);
  const fail = (output: string) => ({ ok: false, output });
  const prepared = await runCommands(task, terms.prepare, dir, progress);
  if (!prepared.ok) return prepared;

  const readHistory = async () => {
    const history = historyOf(task, dir);
    return { ...history, committed: changedBetween(task, dir, history.from, history.tip) };
  };
  const [before, { from, tip, commits, committed }] = await Promise.all([stateMeanwhile(task, dir), readHistory()]);
  const { changed, strays } = judgeScope(task, committed, before);
  if (strays.length > 0)
    return fail(
      `Outside the task's files: ${summarize(strays)}. Undo those changes, or ask for the files with request-scope.`,
    );
  if (changed.length === 0) return fail('Nothing was changed, so there is nothing to prove.');
  if (before.dirty.length > 0) return fail(`Not committed: ${summarize(before.dirty)}. A stamp is for a commit.`);
  const commands = commandsFor(terms, changed);
  if (commands.length === 0) return fail(`No check covers ${summarize(changed)}, and verify is not set.`);
  const verifying = runCommands(task, commands, dir, progress);
  const warning = commentWarning(task, dir, from, changed, before);
  const verified = await verifying;
  if (!verified.ok) return verified;
  const after = stateOf(task, dir);
  if (after.head !== tip || before.head !== tip || after.dirty.length > 0)
    return fail(
      `The worktree changed while verify ran: ${summarize(after.dirty) || 'a new commit'}. Files that verify makes belong in .gitignore.`,
    );

  return { ok: true, output: [verified.output, warning].filter(Boolean).join('\n'), commit: after.head, commits };
}
