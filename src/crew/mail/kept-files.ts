import { constants, copyFileSync, linkSync, lstatSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { namesIn } from '../../base/files.ts';
import { type Project, sharedFolder } from '../../project/project.ts';
import { codeOf } from '../../protocol/errors.ts';
import { PERSON } from '../../protocol/members.ts';
import { hasGoneWrong, isFinal } from '../../protocol/messages.ts';
import { draftIn, pointedAt, pointerTo } from './board.ts';
import type { Draft, Mailbox, Message } from './mailbox.ts';

type Content = Pick<Message, 'text' | 'files'>;

export const keptFolder = ({ stateDir }: Project): string => join(stateDir, 'mail-files');

/** `git clean` erases the mail-board. So until a message has arrived and been read, its files are in the crew's private folder too. */
export class KeptFiles {
  constructor(
    private readonly project: Project,
    private readonly mailbox: Mailbox,
  ) {
    const release = (message: Message) => {
      if (namesOf(message).length === 0 || needsFiles(message)) return;
      // Restore the files first: a plugin can hold a message for a long time before its model reads it.
      attempt(() => this.restore(message));
      this.#removeUnneeded();
    };
    mailbox.on('advanced', release).on('dismissed', release);
  }

  /** The person opens the files of their mail by path, at any time. */
  restoreUnread(): void {
    for (const message of this.mailbox.all)
      if (message.isFlagged && message.to === PERSON.name) attempt(() => this.restore(message));
  }

  /** Adds messages to the mailbox, once their files are safe. */
  add(drafts: Draft[]): Message[] {
    try {
      this.#keep(drafts);
      return this.mailbox.add(drafts);
    } catch (error) {
      this.#removeUnneeded();
      throw error;
    }
  }

  #keep(messages: Content[]): void {
    const folder = keptFolder(this.project);
    for (const name of new Set(messages.flatMap(namesOf))) {
      const path = join(this.project.sharedDir, 'mail-board', name);
      if (!isFile(path)) continue;
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      duplicate(path, join(folder, name));
    }
  }

  /** At the server's start: copies the files of waiting messages, and deletes the copies that no message needs. */
  recover(): void {
    const kept = new Set(namesIn(keptFolder(this.project)));
    for (const message of this.mailbox.all.filter(needsFiles))
      if (namesOf(message).some((name) => !kept.has(name))) attempt(() => this.#keep([message]));
    this.#removeUnneeded();
  }

  /** Puts a message's files back on the board, and returns it with the paths that they have now. Throws if one is lost. */
  restore(message: Message): Message {
    const onBoard = (former: string) => {
      const name = basename(former);
      const path = join(sharedFolder(this.project, 'mail-board'), name);
      const kept = join(keptFolder(this.project), name);
      if (isFile(path)) return path;
      if (!isFile(kept)) throw new Error(`its file ${former} is gone`);
      duplicate(kept, path);
      return path;
    };
    const long = pointedAt(message.text);
    return { ...message, text: long ? pointerTo(onBoard(long)) : message.text, files: message.files?.map(onBoard) };
  }

  #removeUnneeded(): void {
    const folder = keptFolder(this.project);
    const wanted = new Set(this.mailbox.all.filter(needsFiles).flatMap(namesOf));
    for (const name of namesIn(folder)) if (!wanted.has(name)) attempt(() => rmSync(join(folder, name)));
  }
}

/** A message that has gone wrong can be sent again. Mail to the person is flagged until the person has read it. */
const needsFiles = (message: Message) => !isFinal(message) || hasGoneWrong(message) || message.isFlagged;

const isFile = (path: string) => Boolean(lstatSync(path, { throwIfNoEntry: false })?.isFile());

function namesOf({ text, files = [] }: Content): string[] {
  return [pointedAt(text) ?? [], files].flat().map((path) => basename(path));
}

/** A hard link takes neither time nor room. Outside git, the two folders may be on different disks. */
function duplicate(from: string, to: string): void {
  const draft = draftIn(dirname(to));
  try {
    linkSync(from, draft);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    copyFileSync(from, draft, constants.COPYFILE_EXCL);
  }
  renameSync(draft, to);
  // When both paths are links to one file, a rename leaves both.
  rmSync(draft, { force: true });
}
