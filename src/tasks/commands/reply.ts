import { task, text } from '../../protocol/params.ts';
import { plainText } from '../../protocol/text.ts';
import { reply } from '../steps.ts';
import { requireSeen, seen } from './shared/card.ts';
import { taskCommand } from './shared/context.ts';
import { continueTask, reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: "Answer a worker's question, or send finished work back with a comment",
  topic: 'Tasks',
  params: {
    task,
    message: text('The answer or comment'),
    grant: { type: 'boolean', help: 'Allow the files that it asked for' },
    seen,
  },
  examples: ['crew reply 7 "Use the existing banner"', 'crew reply 7 --grant'],
  personOnly: true,

  async run({ task: name, message = '', grant = false, seen }, { find, caller }) {
    const task = find(name);
    requireSeen(task, seen);
    return reportStatus(await continueTask(reply(task, plainText(message).trim(), grant, caller.name)));
  },
});
