import type { Outcome } from '../../protocol/command.ts';
import { type Comment, commentsText } from '../../protocol/diff.ts';
import { CrewError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { task } from '../../protocol/params.ts';
import { plainText } from '../../protocol/text.ts';
import { headOf } from '../review/changes.ts';
import { changeNotes, readNotes } from '../review/review-notes.ts';
import { reply } from '../steps.ts';
import { requireSeen, seen } from './shared/card.ts';
import { taskCommand } from './shared/context.ts';
import { continueTask, reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: "List your unsent comments on a task's diff, or send the work back with them",
  topic: 'Tasks',
  params: {
    task,
    message: { type: 'string', positional: true, stdinLimit: LIMITS.messageBytes, help: 'Sent before the comments' },
    send: { type: 'boolean', help: 'Send them to the worker, in one message' },
    seen,
  },
  examples: ['crew comments 7 --send "Nearly there"'],
  personOnly: true,

  async run({ task: name, message = '', send, seen }, context): Promise<Outcome> {
    const task = context.find(name);
    const textOf = (comments: Comment[]) => plainText(commentsText(comments, headOf(task)));
    if (!send) {
      if (message) throw new CrewError('A message goes with --send.');
      const { comments } = readNotes(task);
      if (comments.length === 0) return { value: comments, note: `Task ${task.id} has no unsent comments.` };
      return { value: comments, out: `${textOf(comments)}\n` };
    }
    // `reply` would treat the comments as the answer to the open question.
    if (task.record.question) throw new CrewError(`Task ${task.id} waits for an answer. Give that first.`, 'failed');
    let sent = task;
    await changeNotes(task, ({ comments }) => {
      requireSeen(task, seen);
      sent = reply(task, plainText(`${message}\n\n${textOf(comments)}`).trim(), false, context.caller.name);
      return { comments: [] };
    });
    return reportStatus(await continueTask(sent));
  },
});
