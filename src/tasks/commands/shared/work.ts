// Shared by the commands with which a worker asks a question or hands work over.
import type { Caller, Outcome } from '../../../protocol/command.ts';
import { CrewError, EXIT } from '../../../protocol/errors.ts';
import type { TaskInfo } from '../../../protocol/tasks.ts';
import { describeTask } from '../../board/board.ts';
import { finishStep } from '../../finish-step.ts';
import { askPerson } from '../../steps.ts';
import type { Task } from '../../task.ts';
import { stageOf } from '../../transitions.ts';
import type { TaskContext } from './context.ts';
import { reportStatus } from './report.ts';
import { continueTask } from './runner-link.ts';

export const END_TURN = 'End your turn: the answer comes as a message.\n';

/** The task, if the caller is its worker or the person. */
export function ownTask({ find, caller }: TaskContext, name?: string): Task {
  const task = find(name);
  const isWorker =
    caller.kind === 'person' || (task.record.crewing ? caller.task === task.id && !caller.round : caller.mayWrite);
  if (!isWorker) throw refusal(caller, `Only the worker of task ${task.id}, or the person, may do that.`);
  return task;
}

/** If the server could not identify the caller, the error says that instead of the rule. */
export function refusal({ doubt }: Caller, rule: string): CrewError {
  if (doubt) return new CrewError(`${doubt} Use crew's tool for this instead.`, 'unreachable');
  return new CrewError(rule, 'failed');
}

export function askAndReport(context: TaskContext, text: string, paths: string[]): Outcome<TaskInfo> {
  const task = askPerson(ownTask(context), text, paths, context.caller.name);
  return { value: describeTask(task, []), out: `The person has been asked. ${END_TURN}` };
}

/** Gates work that has been handed over while the caller watches, and then leaves it to the runner, if it has one. */
export async function gateAndReport(task: Task, { caller, progress }: TaskContext): Promise<Outcome<TaskInfo>> {
  const settled = await continueTask(await finishStep(task, caller.name, progress), 'renew');
  const { gate, feedback } = settled.record;
  const hasPassed = ['review', 'ready'].includes(stageOf(settled.record));
  return { ...reportStatus(settled), ...(!hasPassed && { note: gate?.output ?? feedback, exitCode: EXIT.failed }) };
}
