import { task, yes } from '../../protocol/params.ts';
import { approve, proposal } from '../approval.ts';
import { describeUntrusted, untrustedItems } from '../trust.ts';
import { confirmOnCard, requireSeen, seen } from './shared/card.ts';
import { taskCommand } from './shared/context.ts';
import { reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Approve a spec and the commands that will run for it',
  topic: 'Tasks',
  params: { task, yes, seen },
  personOnly: true,

  async run({ task: name, yes, seen }, { find, caller }) {
    const task = find(name);
    const proposed = proposal(task);
    requireSeen(task, seen);
    await confirmOnCard(proposed, `Approve task ${task.id}?`, yes);
    const approved = approve(task, caller.name);
    const [open] = untrustedItems(approved);
    return { ...reportStatus(approved), note: open && describeUntrusted(open.value) };
  },
});
