import { oneLine } from '../../protocol/text.ts';
import { entryOf } from '../terms.ts';
import { taskCommand } from './shared/context.ts';
import { askAndReport } from './shared/outcome.ts';

export default taskCommand({
  summary: "Ask the person to let one's task change more files",
  topic: 'For agents',
  params: {
    path: { type: 'list', positional: true, required: true, help: 'The files' },
    why: { type: 'string', value: 'TEXT', required: true, help: 'The reason' },
  },
  isTool: true,

  run({ path, why }, context) {
    const entries = path.map((entry) => entryOf(oneLine(entry)));
    return askAndReport(context, why, entries);
  },
});
