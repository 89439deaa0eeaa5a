import { visibleDiff } from '../../protocol/diff.ts';
import { task } from '../../protocol/params.ts';
import { look } from '../review/look.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: "Print a task's diff",
  topic: 'Tasks',
  params: {
    task,
    new: { type: 'boolean', help: 'Only what changed since the commit that you looked at before' },
    context: { type: 'number', value: 'LINES', help: 'Unchanged lines around each change; 3 by default' },
  },
  examples: ['crew diff 7 --new', 'crew diff 7 | delta'],

  async run(args, context) {
    const { info, patch } = await look(context.find(args.task), args, context.caller);
    const isWhole = args.new && !info.isNew;
    const note = isWhole ? 'There is no earlier look to compare with, so this is the whole diff.' : '';
    return { value: { ...info, patch }, out: visibleDiff(patch), note: patch ? note : 'Nothing has changed.' };
  },
});
