import { requireWriter } from '../../project/local-command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { name } from '../../protocol/params.ts';
import { extensions } from '../extensions.ts';
import { newSpec, rewriteSpec } from '../new-spec.ts';
import { listTasks, type Task } from '../task.ts';
import { stageOf } from '../transitions.ts';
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
    draft: {
      type: 'string',
      value: 'TASK',
      subject: 'task',
      help: 'Rewrite this draft instead; what is not given stays',
    },
  },
  examples: ['crew spec "Add a retry banner" --files src/player/ test/player/'],
  isTool: true,

  async run({ draft, ...args }, context) {
    const { caller, find } = context;
    requireWriter(caller, 'write specs. Tell the lead.');
    if (draft !== undefined && caller.task) throw new CrewError("A task's member rewrites no spec.", 'failed');
    const wanted = { ...args, author: caller.kind === 'member' && !caller.task ? caller.name : undefined };
    const task = await (draft === undefined ? newSpec(context, wanted) : rewriteSpec(find(draft), wanted));
    const { id, path, terms } = task;
    const remarks = caller.task ? [] : (await extensions.load()).flatMap(({ onDraft }) => onDraft?.(task) ?? []);
    const advice = wanted.author
      ? adviceToAuthor(task)
      : `Task ${id} is a draft. Fill it in; the person approves it with: crew approve ${id}`;
    return { value: { id, path, title: terms.title }, out: `${path}\n`, note: [advice, ...remarks].join('\n') };
  },
});

function adviceToAuthor(task: Task): string {
  const drafts = listTasks(task).tasks.filter(
    ({ author, record }) => author === task.author && stageOf(record) === 'draft',
  );
  const command = `crew approve ${drafts.map(({ id }) => id).join(' ')} --run`;
  return `Task ${task.id} is a draft. When all your specs are written, end your turn. The person approves and starts them in Needs you, or with: ${command}`;
}
