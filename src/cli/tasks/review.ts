import { checkoutOf } from '../../project/checkouts.ts';
import { cardLines } from '../../protocol/card.ts';
import { type Comment, commentsText, type DiffInfo, type Pin, visibleDiff } from '../../protocol/diff.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Args } from '../../protocol/operations.ts';
import { plainText } from '../../protocol/text.ts';
import { cardOf, fingerprint } from '../../tasks/board/card.ts';
import { withTestlessMark } from '../../tasks/board/testless-mark.ts';
import { headOf, patchOf, rangeOf, rangeSince } from '../../tasks/review/changes.ts';
import { changeNotes, lookBefore, readNotes, recordLook, saveComment } from '../../tasks/review/review-notes.ts';
import { reply } from '../../tasks/steps.ts';
import { listTasks, type Task } from '../../tasks/task.ts';
import type { Context, TaskHandlers } from './context.ts';
import { carryOn } from './crewing.ts';
import { clientsOf, reportStatus, requireSeen } from './report.ts';

/** The commands that show a task's work to the person, and take their comments on it. */
export const reviewHandlers = {
  async card({ task: name, brief }, context) {
    const task = context.find(name);
    const card = {
      ...(await withTestlessMark(task.project.root, cardOf(task, listTasks(context).tasks, brief))),
      clients: await clientsOf(task),
    };
    return {
      value: card,
      out: cardLines(card)
        .map(({ text }) => `${text}\n`)
        .join(''),
    };
  },

  async diff(args, context) {
    const { info, patch } = await look(args, context);
    const text = patch.toString();
    const out = visibleDiff(text);
    const isWhole = args.new && !info.isNew;
    const note = isWhole ? 'There is no earlier look to compare with, so this is the whole diff.' : '';
    return { value: { ...info, patch: text }, out, note: text ? note : 'Nothing has changed.' };
  },

  // Not one JSON value, which the server could only parse at one go, with every pane waiting.
  async look(args, context) {
    const { info, patch } = await look(args, context);
    // The server takes the last line break off a command's output, and a carriage return before it.
    return { out: Buffer.concat([Buffer.from(`${JSON.stringify(info)}\n`), patch, Buffer.from('\n')]) };
  },

  async comments({ task: name, message = '', send, seen }, context) {
    const task = context.find(name);
    const textOf = (comments: Comment[]) => plainText(commentsText(comments, headOf(task)));
    if (!send) {
      if (message) throw new CrewError('A message goes with --send.');
      const { comments } = readNotes(task);
      return comments.length > 0
        ? { value: comments, out: `${textOf(comments)}\n` }
        : { value: comments, note: `Task ${task.id} has no unsent comments.` };
    }
    // A reply would be taken for the answer.
    if (task.record.question) throw new CrewError(`Task ${task.id} waits for an answer. Give that first.`, 'failed');
    let sent = task;
    await changeNotes(task, ({ comments }) => {
      requireSeen(task, seen);
      sent = reply(task, plainText(`${message}\n\n${textOf(comments)}`).trim(), false, context.caller.name);
      return { comments: [] };
    });
    return reportStatus(await carryOn(sent));
  },

  async 'save-comment'({ task, comment }, { find }) {
    return { out: JSON.stringify((await saveComment(find(task), JSON.parse(comment) as Comment)).comments) };
  },
} satisfies Partial<TaskHandlers>;

/** A task's diff. When the person asks for the latest, they have now looked at its commit. */
async function look(args: Args<'look'>, { find, caller }: Context): Promise<{ info: DiffInfo; patch: Buffer }> {
  const task = find(args.task);
  const { id, project, terms, record } = task;
  if (!Number.isInteger(args.context ?? 0)) throw new CrewError('--context takes a whole number.');
  const pin = args.pin ? (JSON.parse(args.pin) as Pin) : pinLatest(task);
  const whole = { from: pin.fork, head: pin.head };
  const range = (args.new && pin.lastLook && rangeSince(task, whole, pin.lastLook)) || whole;
  const patch = patchOf(task, range, args.context);
  if (caller.kind === 'person' && !record.merged && !args.pin) await recordLook(task, pin.head);
  const info = {
    ...{ id, title: terms.title, ...pin, from: range.from, isNew: range !== whole },
    ...{ root: project.root, worktree: checkoutOf(project, terms.branch)?.dir, comments: readNotes(task).comments },
  };
  return { info, patch };
}

function pinLatest(task: Task): Pin {
  const { id, record } = task;
  const whole = rangeOf(task);
  if (!whole) throw new CrewError(`Task ${id} has no branch yet, so it has no diff. Run: crew run ${id}`, 'failed');
  const lastLook = record.merged ? undefined : lookBefore(readNotes(task), whole.head);
  return { seen: fingerprint(task), fork: whole.from, head: whole.head, lastLook };
}
