import { visibleDiff } from '../../protocol/diff.ts';
import { task } from '../../protocol/params.ts';
import { look } from '../review/look.ts';
import { taskCommand } from './shared/context.ts';

const diff = {
  task,
  new: { type: 'boolean', help: 'Only what changed since the commit that you looked at before' },
  context: { type: 'number', value: 'LINES', help: 'Unchanged lines around each change; 3 by default' },
} as const;

export default taskCommand({
  summary: "Print a task's diff",
  topic: 'Tasks',
  params: diff,
  examples: ['crew diff 7 --new', 'crew diff 7 | delta'],

  async run(args, context) {
    const { info, patch: text } = await look(context.find(args.task), args, context.caller);
    const out = visibleDiff(text);
    const isWhole = args.new && !info.isNew;
    const note = isWhole ? 'There is no earlier look to compare with, so this is the whole diff.' : '';
    return { value: { ...info, patch: text }, out, note: text ? note : 'Nothing has changed.' };
  },
});
