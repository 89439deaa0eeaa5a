import { confirm } from '../../base/prompt.ts';
import { EXIT } from '../../protocol/errors.ts';
import { summarize } from '../../protocol/text.ts';
import { revertTask } from '../../tasks/adopt.ts';
import { fingerprint } from '../../tasks/board/card.ts';
import { deploy, runDeploy } from '../../tasks/merge/deploy.ts';
import { close, requireEvidence, undo } from '../../tasks/merge/landing.ts';
import { hasOpenPull, syncPull } from '../../tasks/pulls/sync.ts';
import { listTasks, type Task } from '../../tasks/task.ts';
import { requireStage } from '../../tasks/transitions.ts';
import type { Context, TaskHandlers } from './context.ts';
import { crewingFor, dismiss, drive } from './crewing.ts';
import { reportAll, reportStatus, requireSeen, summaryOf } from './report.ts';
import { settleAndReport } from './work.ts';

/** The commands that put work on the base branch, or take it off again. */
export const landingHandlers = {
  async close({ task: name, yes, seen }, context) {
    const { find, caller, progress } = context;
    const before = find(name);
    const task = await syncPull(before, caller.name);
    const { id, terms, record } = task;
    // Closing again finishes whatever an interrupted close left behind.
    if (record.merged) {
      const landed = await close(task, caller.name, () => {}, progress);
      return reportStatus(landed, `It had landed already. ${await dismiss(landed)}`);
    }
    if (record.status !== before.record.status)
      return { ...reportStatus(task, 'Its pull request has sent it back.'), exitCode: EXIT.failed };
    if (!record.intent) requireEvidence(task);
    if (terms.remote && hasOpenPull(task) && record.pull?.commit === record.stamp?.commit) return reportStatus(task);
    const question = terms.remote
      ? `Push ${terms.branch} to ${terms.remote}, for a pull request into ${terms.base}?`
      : `Merge task ${id} into ${terms.base}?`;
    await confirm(question, yes, yes ? '' : await summaryOf(task));
    const closed = await close(task, caller.name, (latest) => requireSeen(latest, seen ?? fingerprint(task)), progress);
    if (!closed.record.merged) {
      if (closed.record.crewing) await drive(context, {});
      return reportStatus(closed);
    }
    const { leftOut } = closed.record.stamp ?? {};
    const unlanded = leftOut ? `git ignores ${summarize(leftOut)}, which did not land. ` : '';
    const remark = unlanded + (await dismiss(closed));
    const [deployed = closed] = closed.record.deploy ? await deploy([find(id)], caller.name, progress) : [];
    return reportStatus(deployed, remark);
  },

  async sync({ task: name }, context) {
    const open = name === undefined ? listTasks(context).tasks.filter(hasOpenPull) : [context.find(name)];
    const reports = [];
    for (const before of open) {
      const task = await syncPull(before, context.caller.name);
      const problem = task.record.pull?.problem;
      const remark = task.record.merged && !before.record.merged ? await dismiss(task) : '';
      reports.push({ ...reportStatus(task, remark), exitCode: problem ? EXIT.unreachable : 0 });
    }
    return reportAll(reports, 'No pull request is open.');
  },

  async undo({ task: name, yes }, context) {
    const { find, caller, progress } = context;
    const task = find(name);
    requireStage(task, 'undo');
    if (task.record.pull) return undoByPull(task, yes, context);
    const wasDeployed = task.record.deploy?.state === 'done';
    await confirm(
      `Revert task ${task.id} on ${task.terms.base}, ${wasDeployed ? 'deploy that, ' : ''}and reopen it?`,
      yes,
    );
    const reopened = await undo(task, caller.name, progress);
    const advice = `${task.terms.branch} has the change again. Mend it there, or: crew run ${task.id}`;
    if (!wasDeployed) return reportStatus(reopened, advice);
    const { ok, output } = await runDeploy(reopened, progress);
    if (ok) return reportStatus(reopened, `The revert is deployed. ${advice}`);
    return {
      ...reportStatus(reopened, advice),
      note: `The task is reverted, but its change is still deployed: ${output}`,
      exitCode: EXIT.failed,
    };
  },

  async deploy(_, context) {
    const queued = listTasks(context).tasks.filter(({ record }) => record.merged && record.deploy?.state === 'queued');
    const tasks = await deploy(
      queued.sort((a, b) => a.record.at.localeCompare(b.record.at)),
      context.caller.name,
      context.progress,
    );
    const reports = tasks.map((task) => ({
      ...reportStatus(task),
      exitCode: task.record.deploy?.state === 'queued' ? EXIT.failed : 0,
    }));
    return reportAll(reports, 'Nothing is queued.');
  },
} satisfies Partial<TaskHandlers>;

async function undoByPull(task: Task, yes: boolean | undefined, context: Context) {
  await confirm(`Task ${task.id} landed by pull request. Begin a task that reverts it with another?`, yes);
  const crewing = await crewingFor(context, undefined);
  const revert = await revertTask(task, { crewing }, context.caller.name);
  if (revert.record.approved) return settleAndReport(revert, context);
  return reportStatus(
    revert,
    `The revert is in its worktree, but the project's commands have changed. Run: crew approve ${revert.id}, then crew done ${revert.id}`,
  );
}
