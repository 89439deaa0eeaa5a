import { generateHarness } from '../../project/harness/generate.ts';
import { localCommand, requireWriter } from '../../project/local-command.ts';
import { reportHarness } from './shared/harness.ts';

export default localCommand({
  summary: "Write the missing notes on this project in .claude/harness, and show each file's state",
  topic: 'Knowledge',
  params: { force: { type: 'boolean', help: 'Detect the stack again and rewrite its files, keeping backups' } },
  doing: 'Reading the project',

  run({ force }, { project: { root }, caller }) {
    if (force) requireWriter(caller, 'change the harness. Tell the lead.');
    return reportHarness(root, caller.mayWrite ? generateHarness(root, force) : []);
  },
});
