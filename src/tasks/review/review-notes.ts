// What the person has looked at and written. It is no evidence and no decision, so it stays out of the ledger.

import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { withLock } from '../../base/lock.ts';
import { Stored } from '../../base/stored.ts';
import { type Comment, DIFF_LIMITS, isSameAnchor } from '../../protocol/diff.ts';
import { CrewError } from '../../protocol/errors.ts';
import { formatBytes } from '../../protocol/limits.ts';
import type { Task } from '../task.ts';

const text = z.string();
const notesSchema = z.object({
  /** The last two commits that the person looked at, the latest first. */
  looks: z.array(text),
  comments: z.array(
    z.object({ path: text, line: z.number(), isRemoved: z.boolean(), quote: text, text, commit: text }),
  ),
});
type ReviewNotes = z.infer<typeof notesSchema>;

const pathOf = ({ project, id }: Task): string => join(project.stateDir, 'reviews', `${id}.json`);
const notesFile = (task: Task) => new Stored(pathOf(task), notesSchema, { looks: [], comments: [] }, { isFlat: true });

export const readNotes = (task: Task): ReviewNotes => notesFile(task).value;

/** Adds a comment, or replaces the comment on the same line. Empty text deletes the line's comment. */
export function saveComment(task: Task, comment: Comment): Promise<ReviewNotes> {
  return changeNotes(task, (notes) => {
    const comments = notes.comments.filter((other) => !isSameAnchor(other, comment));
    if (comment.text) comments.push(comment);
    if (Buffer.byteLength(JSON.stringify(comments)) > DIFF_LIMITS.commentBytes)
      throw new CrewError(`Unsent comments are limited to ${formatBytes(DIFF_LIMITS.commentBytes)}. Send these first.`);
    return { comments: comments.sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1)) };
  });
}

/** Takes a lock, since several dashboards may show one task. If `change` throws, nothing has changed. */
export function changeNotes(task: Task, change: (notes: ReviewNotes) => Partial<ReviewNotes>): Promise<ReviewNotes> {
  // The lock makes the folder.
  return withLock(dirname(pathOf(task)), 'notes', () => {
    const file = notesFile(task);
    file.save({ ...file.value, ...change(file.value) });
    return file.value;
  });
}
