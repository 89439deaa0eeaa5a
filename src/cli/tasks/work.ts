import { withLock } from '../../base/lock.ts';
import { checkName } from '../../crew/names.ts';
import { afterKeepingWrites } from '../../integrations/memory/after-merge.ts';
import { addGraphContext } from '../../integrations/memory/context.ts';
import { branchIn, checkoutsOf } from '../../project/checkouts.ts';
import { CrewError, EXIT } from '../../protocol/errors.ts';
import type { Outcome } from '../../protocol/outcome.ts';
import { oneLine, plainText, plural } from '../../protocol/text.ts';
import { HANDED_OVER } from '../../tasks/adopt.ts';
import { describeTask } from '../../tasks/board/board.ts';
import { cutAndPrepare } from '../../tasks/dispatch.ts';
import { staleness } from '../../tasks/gate/gate.ts';
import { recoverLanding } from '../../tasks/merge/landing.ts';
import { newSpec } from '../../tasks/new-spec.ts';
import { giveVerdict, openRound, sendBack, settle } from '../../tasks/steps.ts';
import type { Task } from '../../tasks/task.ts';
import { entryOf } from '../../tasks/terms.ts';
import { advance, stageOf } from '../../tasks/transitions.ts';
import { requireAccepted } from '../../tasks/trust.ts';
import { baseOf } from '../../tasks/worktrees/base.ts';
import { pruneLandedBranch } from '../../tasks/worktrees/prune.ts';
import { cleanUp } from '../../tasks/worktrees/unsaved.ts';
import { freePort } from '../../tasks/worktrees/worktree.ts';
import type { Context, TaskHandlers } from './context.ts';
import { carryOn } from './crewing.ts';
import { reportStatus, requireSeen } from './report.ts';
import { run } from './run.ts';

const END_TURN = 'End your turn: the answer comes as a message.\n';

/** The commands that move a task along, which agents may use. */
export const workHandlers = {
  async spec(args, context) {
    if (!context.caller.mayWrite)
      throw new CrewError('A tester or a read-only member cannot write specs. Tell the lead.', 'failed');
    const task = await newSpec(context, args);
    const { id, path, terms } = task;
    const { rows = [], note } = (context.caller.task ? undefined : addGraphContext(task)) ?? {};
    const fromGraph = rows.length > 0 ? `Its Graph context has ${plural(rows.length, 'note')} to check.` : note;
    return {
      value: { id, path, title: terms.title },
      out: `${path}\n`,
      note: `Task ${id} is a draft. Fill it in; the person approves it with: crew approve ${id}${fromGraph ? `\n${fromGraph}` : ''}`,
    };
  },

  run,

  async done({ task: name, message }, context) {
    const found = ownTask(context, name);
    const hasChanged =
      stageOf(found.record) === 'finished' && found.record.verdict && staleness(found, found.record.verdict.commit);
    const open = hasChanged ? sendBack(found, '', context.caller.name) : found;
    const task = advance(open, 'hand over', context.caller.name, {
      ...HANDED_OVER,
      message: plainText(message ?? '').trim() || open.record.message,
    });
    if (task.record.crewing)
      return { value: describeTask(task, []), out: `Task ${task.id} is handed over. Change nothing more. ${END_TURN}` };
    return settleAndReport(task, context);
  },

  ask: ({ question }, context) => askPerson(context, question, []),
  'request-scope': ({ path, why }, context) =>
    askPerson(
      context,
      why,
      path.map((entry) => entryOf(oneLine(entry))),
    ),

  review({ task: name }, context) {
    const { caller } = context;
    const found = ownTask(context, name);
    if (caller.kind !== 'person' && ['review', 'finished'].includes(stageOf(found.record)))
      throw new CrewError(
        `Task ${found.id} is in or past its review. Only the person may open another round.`,
        'failed',
      );
    const task = openRound(found, caller.name);
    return { ...reportStatus(task), exitCode: task.record.status === 'review' ? 0 : EXIT.failed };
  },

  verdict({ task: name, verdict, message = '', seen }, { find, caller }) {
    const task = find(name);
    requireSeen(task, seen);
    if (caller.kind !== 'person' && (caller.task !== task.id || caller.round !== task.record.rounds)) {
      throw new CrewError(`Only this round's reviewer of task ${task.id}, or the person, gives its verdict.`, 'failed');
    }
    if (verdict !== 'pass' && !message.trim())
      throw new CrewError(`Say why: crew verdict ${task.id} ${verdict} "the findings"`);
    return reportStatus(giveVerdict(task, verdict, plainText(message).trim(), caller.name));
  },

  settle: async ({ task }, context) => reportStatus(await settleOnce(context.find(task), context)),

  async worktree({ name }, context) {
    const { config, project, progress } = context;
    checkName(name);
    const label = name.toLowerCase();
    // A repository that has no configuration starts from whatever its main checkout has.
    const base = config.project
      ? baseOf(config)
      : { base: branchIn(checkoutsOf(project)[0]!.gitDir) ?? config.baseBranch };
    // Before anything is cut.
    requireAccepted(project, config.prepare);
    const branch = config.branchPrefix + label;
    await pruneLandedBranch(context, branch);
    const port = await freePort();
    const wanted = { ...base, branch, label, prepare: config.prepare };
    const { dir, ok, output } = await cutAndPrepare({ project, config, record: { port } }, wanted, progress);
    if (!ok) throw new CrewError(`${dir} could not be prepared. ${output}`, 'failed');
    return { value: { dir, port } };
  },
} satisfies Partial<TaskHandlers>;

/** Gates work that has been handed over while the caller watches, and then leaves it to the runner, if it has one. */
export async function settleAndReport(task: Task, context: Context): Promise<Outcome> {
  const settled = await carryOn(await settleOnce(task, context));
  const { status, gate, feedback } = settled.record;
  const hasPassed = status === 'review' || stageOf(settled.record) === 'finished';
  return hasPassed
    ? reportStatus(settled)
    : { ...reportStatus(settled), note: gate?.output ?? feedback, exitCode: EXIT.failed };
}

function ownTask({ find, caller }: Context, name?: string): Task {
  const task = find(name);
  const isWorker =
    caller.kind === 'person' || (task.record.crewing ? caller.task === task.id && !caller.round : caller.mayWrite);
  if (!isWorker) throw new CrewError(`Only the worker of task ${task.id}, or the person, may do that.`, 'failed');
  return task;
}

function askPerson(context: Context, text: string, paths: string[]): Outcome {
  const task = advance(ownTask(context), 'ask', context.caller.name, {
    question: { text: oneLine(text, 4000), paths },
  });
  return { value: describeTask(task, []), out: `The person has been asked. ${END_TURN}` };
}

/** Finishes whatever step the ledger says is under way. One that a killed server began may still be running. */
function settleOnce({ id }: Task, { project, find, caller, progress }: Context): Promise<Task> {
  return withLock(project.stateDir, `settle-${id}`, async () => {
    if (!find(id).record.intent)
      return find(id).record.isHandedOver ? settle(find(id), caller.name, progress) : find(id);
    const task = await withLock(project.stateDir, 'landing', () => recoverLanding(find(id), caller.name));
    if (task.record.merged) await afterKeepingWrites(task, () => cleanUp(task));
    return task;
  });
}
