import { requireWriter } from '../../project/local-command.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { name } from '../../protocol/params.ts';
import { extensions } from '../extensions.ts';
import { newSpec } from '../new-spec.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: 'Write a draft task with the next free number',
  topic: 'Tasks',
  params: {
    title: { ...name, help: 'What it does' },
    files: { type: 'list', value: 'PATH', help: 'What it may change: files, folders ending in /, or globs' },
    body: {
      type: 'string',
      value: 'TEXT',
      stdinLimit: LIMITS.textFileBytes,
      help: 'The spec below its title, in place of the template',
    },
    after: { type: 'list', value: 'TASK', help: 'Tasks that must be merged first' },
  },
  examples: ['crew spec "Add a retry banner" --files src/player/ test/player/'],
  isTool: true,

  async run(args, context) {
    requireWriter(context.caller, 'write specs. Tell the lead.');
    const task = await newSpec(context, args);
    const { id, path, terms } = task;
    const remarks = context.caller.task
      ? []
      : (await extensions.load()).flatMap(({ onDraft }) => onDraft?.(task) ?? []);
    const advice = `Task ${id} is a draft. Fill it in; the person approves it with: crew approve ${id}`;
    return { value: { id, path, title: terms.title }, out: `${path}\n`, note: [advice, ...remarks].join('\n') };
  },
});
