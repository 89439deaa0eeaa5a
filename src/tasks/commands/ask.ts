import { text } from '../../protocol/params.ts';
import { describeTask } from '../board/board.ts';
import { askPerson } from '../steps.ts';
import { ownTask, taskCommand } from './shared/context.ts';
import { END_TURN } from './shared/outcome.ts';

export default taskCommand({
  summary: "Ask the person about one's task",
  topic: 'For agents',
  params: { question: { ...text('The question'), required: true } },
  isTool: true,

  run({ question }, context) {
    const task = askPerson(ownTask(context), question, [], context.caller.name);
    return { value: describeTask(task, []), out: `The person has been asked. ${END_TURN}` };
  },
});
