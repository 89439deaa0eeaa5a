import { ask } from '../../core/ask-server.ts';
import { branchIn, checkoutOf, checkoutsOf } from '../../core/git.ts';
import { inTurn } from '../../core/lock.ts';
import { approve } from '../../core/tasks/approval.ts';
import { describeTask } from '../../core/tasks/board.ts';
import { runCommands, staleness } from '../../core/tasks/gate.ts';
import { recoverLanding } from '../../core/tasks/landing.ts';
import { newSpec } from '../../core/tasks/new-spec.ts';
import {
  cleanUp,
  dispatch,
  giveVerdict,
  holdOf,
  openRound,
  requireCurrentApproval,
  sendBack,
  settle,
  startable,
} from '../../core/tasks/steps.ts';
import { listTasks, needsApprovalAgain, type Task } from '../../core/tasks/task.ts';
import { advance, requireStage, stageOf } from '../../core/tasks/transitions.ts';
import { cutWorktree, freePort, worktreePath } from '../../core/tasks/worktree.ts';
import { checkName } from '../../crew/names.ts';
import { CrewError, EXIT, messageOf } from '../../protocol/errors.ts';
import type { Args, Results } from '../../protocol/operations.ts';
import { oneLine, plainText } from '../../protocol/text.ts';
import type { Outcome } from '../outcome.ts';
import type { Context, TaskHandlers } from './context.ts';

const END_TURN = 'End your turn: the answer comes as a message.\n';

/** The commands that move a task along, which agents may use. */
export const workHandlers = {
  async spec(args, context) {
    if (!context.caller.mayWrite)
      throw new CrewError('A tester or a read-only member cannot write specs. Tell the lead.', 'failed');
    const { id, path, terms } = await newSpec(context, args);
    return {
      value: { id, path, title: terms.title },
      out: `${path}\n`,
      note: `Task ${id} is a draft. Fill it in; the person approves it with: crew approve ${id}`,
    };
  },

  run,

  async done({ task: name }, context) {
    const found = ownTask(context, name);
    const hasChanged =
      stageOf(found.record) === 'finished' && found.record.verdict && staleness(found, found.record.verdict.commit);
    const open = hasChanged ? sendBack(found, '', context.caller.name) : found;
    const task = advance(open, 'hand over', context.caller.name, {
      isHandedOver: true,
      question: undefined,
      feedback: undefined,
    });
    if (task.record.crewing)
      return { value: describeTask(task, []), out: `Task ${task.id} is handed over. Change nothing more. ${END_TURN}` };
    const settled = await settleOnce(task, context);
    const outcome = reportStatus(settled);
    return settled.record.status === 'review'
      ? outcome
      : { ...outcome, note: settled.record.gate?.output, exitCode: EXIT.failed };
  },

  ask: ({ question }, context) => askPerson(context, question, []),
  'request-scope': ({ path, why }, context) =>
    askPerson(
      context,
      why,
      path.map((entry) => oneLine(entry).replace(/^\.?\//, '')),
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

  verdict({ task: name, verdict, message = '' }, { find, caller }) {
    const task = find(name);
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
    const base = config.project ? config.baseBranch : (branchIn(checkoutsOf(project)[0]!.gitDir) ?? config.baseBranch);
    const dir = await cutWorktree(context, worktreePath(context, label), config.branchPrefix + label, base);
    const port = await freePort();
    const { ok, output } = await runCommands({ config, record: { port } }, config.prepare, dir, progress);
    if (!ok) throw new CrewError(`${dir} could not be prepared. ${output}`, 'failed');
    return { value: { dir, port } };
  },
} satisfies Partial<TaskHandlers>;

export function reportStatus(task: Task, remark = ''): Outcome {
  const info = describeTask(task, []);
  const round = info.status === 'review' ? `, round ${info.rounds}` : '';
  return {
    value: info,
    out: `${oneLine(`Task ${info.id}: ${info.status}${info.merged ? ', merged' : round}${info.note ? ` (${info.note})` : ''}. ${remark}`, 2000)}\n`,
  };
}

async function run({ task: names = [], all, noAgent, ...crewing }: Args<'run'>, context: Context): Promise<Outcome> {
  const { caller, find, project, progress } = context;
  if (Boolean(all) === names.length > 0) throw new CrewError('Name the tasks, or give --all.');
  if (caller.kind !== 'person' && (crewing.permissions || !caller.mayStaff)) {
    throw new CrewError(
      'Workers would get more permissions than you have, or you chose theirs. Ask the person to run it.',
      'failed',
    );
  }
  const drive = async (args: Args<'drive'>) =>
    (await ask(
      project,
      { op: 'drive', args, env: process.env as Record<string, string>, pid: process.pid },
      { mayStart: true },
    ))!.result as Results['drive'];
  // An unknown client is refused before anything is cut.
  if (!noAgent) await drive({ check: true, client: crewing.client, reviewClient: crewing.reviewClient });

  const isReady = (task: Task) =>
    task.record.approved && task.record.status === 'approved' && !needsApprovalAgain(task);
  let chosen = all ? listTasks(context).tasks.filter(isReady) : names.map((name) => runnable(find(name), context));
  chosen = [...new Map(chosen.map((task) => [task.id, task])).values()];
  const { tasks } = listTasks(context);
  const starting = all ? startable(chosen, tasks) : startable(chosen, tasks, Number.POSITIVE_INFINITY);
  const held = chosen.filter((task) => !starting.includes(task));
  const holds = held.map((task) => `Task ${task.id} ${holdOf(task, tasks) ?? 'waits for its turn'}.`);
  if (noAgent && starting.length === 0 && held.length > 0) throw new CrewError(holds.join(' '), 'failed');

  const staffing = noAgent ? {} : { crewing };
  const failures: unknown[] = [];
  // One that cannot be prepared does not hold up the others.
  for (const task of starting)
    await dispatch(task, caller.name, progress, staffing).catch((error) => failures.push(error));
  if (failures.length === 1 && chosen.length === 1) throw failures[0];
  for (const task of noAgent ? [] : held) advance(task, 'queue', caller.name, staffing);
  const workers = noAgent || chosen.length === 0 ? {} : (await drive({})).workers;
  const value = chosen.map(({ id, terms: { branch } }) => ({
    task: id,
    branch,
    worktree: checkoutOf(project, branch)?.dir ?? null,
    member: workers[id] ?? null,
  }));
  const blocked = starting
    .map(({ id }) => find(id).record)
    .filter(({ blocked }) => blocked)
    .map(({ id, blocked }) => `Task ${id} is blocked: ${blocked!.reason}`);
  return {
    value,
    out: value
      .map(({ task, worktree, member }) =>
        worktree ? `Task ${task}: ${worktree}${member ? `, with ${member}` : ''}\n` : '',
      )
      .join(''),
    note:
      [...holds, ...blocked, ...failures.map(messageOf)].join('\n') ||
      (chosen.length > 0 ? '' : 'No approved task is waiting to start.'),
    exitCode: blocked.length + failures.length > 0 ? EXIT.failed : 0,
  };
}

/** A task that was approved only in its file is approved by the person's naming it here. */
function runnable(task: Task, { caller }: Context): Task {
  requireStage(task, 'dispatch');
  requireCurrentApproval(task);
  if (task.record.approved) return task;
  if (caller.kind !== 'person')
    throw new CrewError(`The person has not approved task ${task.id}; what its file says proves nothing.`, 'failed');
  return approve(task, caller.name);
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
  return inTurn(project.stateDir, `settle-${id}`, async () => {
    if (!find(id).record.intent)
      return find(id).record.isHandedOver ? settle(find(id), caller.name, progress) : find(id);
    const task = await inTurn(project.stateDir, 'landing', () => recoverLanding(find(id), caller.name));
    if (task.record.merged) await cleanUp(task);
    return task;
  });
}
