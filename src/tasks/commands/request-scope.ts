import { summarize } from '../../protocol/text.ts';
import { describeTask } from '../board/board.ts';
import { requestFiles } from '../grants/request.ts';
import { describeStrays, straysOf } from '../grants/strays.ts';
import { ownTask, taskCommand } from './shared/context.ts';
import { END_TURN } from './shared/outcome.ts';

export default taskCommand({
  summary: "Get more files for one's task; harmless ones are granted at once",
  topic: 'For agents',
  params: {
    path: { type: 'list', positional: true, required: true, help: 'The files, each by name' },
    why: { type: 'string', value: 'TEXT', required: true, help: 'The reason' },
  },
  isTool: true,

  async run({ path, why }, context) {
    const { task, granted, isAsked } = await requestFiles(ownTask(context), path, why, context.caller.name);
    const value = { ...describeTask(task, []), granted };
    if (isAsked) {
      const { objection } = task.record.question!;
      return { value, out: `The person has been asked${objection ? `, because ${objection}` : ''}. ${END_TURN}` };
    }
    if (granted.length === 0) return { value, out: 'The task has those files already. Go on.\n' };
    // An install or a formatter changes more than its caller knows of. Hearing of it now saves a failed gate.
    const strays = straysOf(task);
    const rest = strays.length > 0 ? `${describeStrays(task, strays)}\n` : '';
    return { value, out: `Granted: ${summarize(granted)}. Go on.\n${rest}` };
  },
});
