import { confirm } from '../../base/prompt.ts';
import { EXIT } from '../../protocol/errors.ts';
import { task, yes } from '../../protocol/params.ts';
import { revertTask } from '../adopt.ts';
import { runDeploy } from '../merge/deploy.ts';
import { undo } from '../merge/merge.ts';
import type { Task } from '../task.ts';
import { requireStage } from '../transitions.ts';
import { crewingFor } from './shared/clients.ts';
import { type TaskContext, taskCommand } from './shared/context.ts';
import { gateAndReport, reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Revert a merged task, through the gate, and reopen it',
  topic: 'Tasks',
  params: { task, yes },
  personOnly: true,
  doing: 'Reverting the task',

  async run({ task: name, yes }, context) {
    const { find, caller, progress } = context;
    const task = find(name);
    requireStage(task, 'undo');
    if (task.record.pull) return undoByPull(task, yes, context);
    const wasDeployed = task.record.deploy?.state === 'done';
    const question = `Revert task ${task.id} on ${task.terms.base}, ${wasDeployed ? 'deploy that, ' : ''}and reopen it?`;
    await confirm(question, yes);
    const reopened = await undo(task, caller.name, progress);
    const advice = `${task.terms.branch} has the change again. Mend it there, or: crew run ${task.id}`;
    if (!wasDeployed) return reportStatus(reopened, advice);
    const { ok, output } = await runDeploy(reopened, progress);
    if (ok) return reportStatus(reopened, `The revert is deployed. ${advice}`);
    const note = `The task is reverted, but its change is still deployed: ${output}`;
    return { ...reportStatus(reopened, advice), note, exitCode: EXIT.failed };
  },
});

async function undoByPull(task: Task, yes: boolean | undefined, context: TaskContext) {
  await confirm(
    `Task ${task.id} was merged by pull request. Begin a task that reverts it with a new pull request?`,
    yes,
  );
  const revert = await revertTask(task, { crewing: crewingFor(task.project) }, context.caller.name);
  if (revert.record.approved) return gateAndReport(revert, context);
  return reportStatus(
    revert,
    `The revert is in its worktree, but the project's commands have changed. Run: crew approve ${revert.id}, then crew done ${revert.id}`,
  );
}
