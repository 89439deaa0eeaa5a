import { EXIT } from '../../protocol/errors.ts';
import { task, yes } from '../../protocol/params.ts';
import { summarize } from '../../protocol/text.ts';
import { fingerprint } from '../board/card.ts';
import { deploy } from '../merge/deploy.ts';
import { merge, requireEvidence } from '../merge/merge.ts';
import { hasOpenPull, syncPull } from '../pulls/sync.ts';
import { confirmOnCard, requireSeen, seen } from './shared/card.ts';
import { taskCommand } from './shared/context.ts';
import { dismiss, driveTasks, reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Merge a reviewed task into the base branch, or open its pull request',
  topic: 'Tasks',
  params: { task, yes, seen },
  personOnly: true,
  doing: 'Merging the task',

  async run({ task: name, yes, seen }, context) {
    const { find, caller, progress } = context;
    const before = find(name);
    const task = await syncPull(before, caller.name);
    const { id, terms, record } = task;
    // Merging again finishes whatever an interrupted merge left behind.
    if (record.merged) {
      const merged = await merge(task, caller.name, () => {}, progress);
      return reportStatus(merged, `It was merged already. ${await dismiss(merged)}`);
    }
    if (record.status !== before.record.status)
      return { ...reportStatus(task, 'Its pull request has sent it back.'), exitCode: EXIT.failed };
    if (!record.intent) requireEvidence(task);
    if (terms.remote && hasOpenPull(task) && record.pull?.commit === record.stamp?.commit) return reportStatus(task);
    const question = terms.remote
      ? `Push ${terms.branch} to ${terms.remote}, for a pull request into ${terms.base}?`
      : `Merge task ${id} into ${terms.base}?`;
    await confirmOnCard(task, question, yes);
    const after = await merge(task, caller.name, (latest) => requireSeen(latest, seen ?? fingerprint(task)), progress);
    if (!after.record.merged) {
      // The server follows the pull request with this environment, which may hold the token for GitHub.
      await driveTasks(context, [id], undefined, Boolean(after.record.crewing));
      return reportStatus(after);
    }
    const { leftOut } = after.record.stamp ?? {};
    const unmerged = leftOut ? `git ignores ${summarize(leftOut)}, which was not merged. ` : '';
    const remark = unmerged + (await dismiss(after));
    const [deployed = after] = after.record.deploy ? await deploy([find(id)], caller.name, progress) : [];
    return reportStatus(deployed, remark);
  },
});
