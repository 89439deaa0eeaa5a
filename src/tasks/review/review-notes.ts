// What the person has looked at and written. It is no evidence and no decision, so it stays out of the ledger.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readBounded, replaceFile } from '../../base/files.ts';
import { withLock } from '../../base/lock.ts';
import { type Comment, DIFF_LIMITS, isSameAnchor } from '../../protocol/diff.ts';
import { CrewError } from '../../protocol/errors.ts';
import { formatBytes, LIMITS } from '../../protocol/limits.ts';
import type { Task } from '../task.ts';

export interface ReviewNotes {
  version: 1;
  /** The last two commits that the person looked at, the latest first. */
  looks: string[];
  comments: Comment[];
}

const pathOf = ({ project, id }: Task): string => join(project.stateDir, 'reviews', `${id}.json`);

export function readNotes(task: Task): ReviewNotes {
  const bytes = readBounded(pathOf(task), LIMITS.textFileBytes);
  if (!bytes) return { version: 1, looks: [], comments: [] };
  try {
    const notes = JSON.parse(bytes.toString()) as ReviewNotes;
    if (notes.version === 1 && Array.isArray(notes.looks) && Array.isArray(notes.comments)) return notes;
  } catch {
    // Reported below.
  }
  throw new CrewError(
    `${pathOf(task)} is damaged, or was written by a newer crew. Upgrade crew, or move the file away.`,
    'unreachable',
  );
}

/** Looking at one commit again is no new look, so what is new stays the same for the whole round. */
export const lookBefore = ({ looks }: ReviewNotes, head: string): string | undefined =>
  looks.find((commit) => commit !== head);

export async function recordLook(task: Task, head: string): Promise<void> {
  if (readNotes(task).looks[0] !== head)
    await changeNotes(task, ({ looks }) => ({ looks: [...new Set([head, ...looks])].slice(0, 2) }));
}

/** Adds a comment, or replaces the one on the same line. One with no text deletes it. */
export function saveComment(task: Task, comment: Comment): Promise<ReviewNotes> {
  return changeNotes(task, (notes) => {
    const comments = notes.comments.filter((other) => !isSameAnchor(other, comment));
    if (comment.text) comments.push(comment);
    if (Buffer.byteLength(JSON.stringify(comments)) > DIFF_LIMITS.commentBytes)
      throw new CrewError(`Unsent comments are limited to ${formatBytes(DIFF_LIMITS.commentBytes)}. Send these first.`);
    return { comments: comments.sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1)) };
  });
}

/** One at a time, since several dashboards may show one task. If `change` throws, nothing has changed. */
export function changeNotes(task: Task, change: (notes: ReviewNotes) => Partial<ReviewNotes>): Promise<ReviewNotes> {
  const path = pathOf(task);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return withLock(dirname(path), 'notes', () => {
    const before = readNotes(task);
    const notes = { ...before, ...change(before) };
    replaceFile(path, JSON.stringify(notes), { mode: 0o600, flush: true });
    return notes;
  });
}
