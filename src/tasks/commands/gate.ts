import type { Outcome } from '../../protocol/command.ts';
import { EXIT } from '../../protocol/errors.ts';
import { task } from '../../protocol/params.ts';
import { needsApprovalAgain } from '../changed-terms.ts';
import { gate, requireStamp } from '../gate/gate.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: "Run prepare, scope and verify in a task's worktree, and stamp the commit",
  topic: 'Checks',
  params: { task, check: { type: 'boolean', help: 'Only say whether the stamp still holds' } },
  doing: 'Running the gate',

  async run({ task: name, check }, { find, caller, progress }): Promise<Outcome> {
    const found = find(name);
    if (check) {
      const commit = requireStamp(found);
      return { value: { ok: true, commit }, out: `The gate passed on this code (${commit.slice(0, 10)}).\n` };
    }
    const { task, result } = await gate(found, caller.name, progress);
    const remark = needsApprovalAgain(task) ? '\nThe approved terms were used. The edited ones need crew approve.' : '';
    return {
      value: { ...result, commit: task.record.stamp?.commit ?? null },
      out: `The gate ${result.ok ? 'passed' : 'failed'}.\n`,
      note: result.output + remark,
      exitCode: result.ok ? 0 : EXIT.failed,
    };
  },
});
