import { CrewError } from '../../protocol/errors.ts';
import { name, task, text } from '../../protocol/params.ts';
import { VERDICTS } from '../../protocol/tasks.ts';
import { plainText } from '../../protocol/text.ts';
import { giveVerdict } from '../steps.ts';
import { requireSeen, seen } from './shared/card.ts';
import { refusal, taskCommand } from './shared/context.ts';
import { reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: "Give the reviewer's verdict on the open round",
  topic: 'For agents',
  params: {
    task,
    verdict: { ...name, choices: VERDICTS, help: 'The verdict' },
    message: text('The findings'),
    seen: { ...seen, notForTools: true },
  },
  examples: ['crew verdict 7 pass', 'crew verdict 7 changes "No test covers the timeout"'],
  isTool: true,

  run({ task: name, verdict, message = '', seen }, { find, caller }) {
    const task = find(name);
    requireSeen(task, seen);
    if (caller.kind !== 'person' && (caller.task !== task.id || caller.round !== task.record.rounds))
      throw refusal(caller, `Only this round's reviewer of task ${task.id}, or the person, gives its verdict.`);
    if (verdict !== 'pass' && !message.trim())
      throw new CrewError(`Say why: crew verdict ${task.id} ${verdict} "the findings"`);
    const judged = giveVerdict(task, verdict, plainText(message).trim(), caller.name);
    return reportStatus(judged, caller.kind === 'person' ? '' : 'Your review is over. End your turn.');
  },
});
