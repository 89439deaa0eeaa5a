// The mail-board is the folder `.crew/mail-board`. It holds attachments, and messages that cannot be typed.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { saveFile } from '../../base/files.ts';
import { type Project, sharedFolder } from '../../project/project.ts';
import { withPatchEnded } from './patches.ts';

/** Part of the stored format of mail: a queued message whose text is in a file begins with this. */
const POINTER = 'This message is in a file. Read all of it: ';
const POSTED = /[/\\]mail-board[/\\]message-[\da-f]{8}\.md$/;

/** Saves text that cannot be typed to the mail-board, and returns what to type instead. */
export function postToBoard(project: Project, text: string): string {
  return pointerTo(saveToBoard(project, text));
}

export function saveToBoard(project: Project, text: string, extension = 'md'): string {
  const path = join(sharedFolder(project, 'mail-board'), `message-${randomBytes(4).toString('hex')}.${extension}`);
  saveFile(path, withPatchEnded(text));
  return path;
}

/** A path for a file until it is complete. The writer's process id in the name shows which drafts are stale. */
export const draftIn = (dir: string): string => join(dir, `.draft-${process.pid}-${randomBytes(6).toString('hex')}`);

export const pointerTo = (path: string): string => POINTER + path;

/** The file that holds a message's text, if `postToBoard` has put it in one. */
export function pointedAt(text: string): string | undefined {
  return text.startsWith(POINTER) && POSTED.test(text) ? text.slice(POINTER.length) : undefined;
}
