import { text } from '../../protocol/params.ts';
import { taskCommand } from './shared/context.ts';
import { askAndReport } from './shared/outcome.ts';

export default taskCommand({
  summary: "Ask the person about one's task",
  topic: 'For agents',
  params: { question: { ...text('The question'), required: true } },
  isTool: true,

  run: ({ question }, context) => askAndReport(context, question, []),
});
