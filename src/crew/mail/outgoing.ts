import type { Project } from '../../project/project.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Members } from '../members.ts';
import { nameKey } from '../names.ts';
import { saveToBoard } from './board.ts';
import type { KeptFiles } from './kept-files.ts';
import type { Loops } from './loops.ts';
import type { Draft, Mailbox, Message } from './mailbox.ts';

type Content = Pick<Draft, 'from' | 'label' | 'text' | 'files' | 'sentBy'>;

/** Mail for other stations, which waits in the journal until the link has published it. */
export class Outgoing {
  /** Messages for other stations that have certainly not left this one. After a restart that is not known. */
  readonly unsent = new WeakSet<Message>();

  constructor(
    private readonly project: Project,
    private readonly members: Members,
    private readonly mailbox: Mailbox,
    private readonly loops: Loops,
    private readonly kept: KeptFiles,
  ) {}

  /** Puts one letter on disk for each `station:crew:name`, for the link to publish. `listed` has the known crews' keys. */
  send(letter: Content, addresses: string[], listed: string[] = []): Message[] {
    const isLong = Buffer.byteLength(letter.text) > LIMITS.typedMessageBytes;
    const body = isLong && {
      text: 'This message is in the first attached file. Read all of it.',
      files: [saveToBoard(this.project, letter.text), ...(letter.files ?? [])],
    };
    const drafts = addresses.map((to, index): Draft => {
      const crew = nameKey(to.slice(0, to.lastIndexOf(':')));
      // The number comes from the clock, so that it keeps growing even if the journal was deleted.
      const seq = Math.max(this.mailbox.lastSeq('out', crew) + 1, Date.now()) + index;
      const wasListed = listed.includes(crew) || this.mailbox.lastRemote('out', crew)?.wasListed;
      const remote = { way: 'out', crew, seq, wasListed } as const;
      return { ...letter, ...body, to, status: 'queued', reason: 'offline', remote };
    });
    const messages = this.kept.add(drafts);
    for (const message of messages) {
      this.unsent.add(message);
      if (this.members.find(message.from)) this.loops.note(message.from, message.to);
    }
    return messages;
  }

  /** Stops waiting for a message to another station. If the message may have left, its status is `uncertain`. */
  giveUp(message: Message, reason: string): void {
    this.mailbox.advance(message, this.unsent.has(message) ? 'failed' : 'uncertain', reason);
  }

  giveUpAll(reason: string, crew?: string): void {
    for (const message of this.mailbox.all) {
      const { remote, status } = message;
      if (status === 'queued' && remote?.way === 'out' && remote.crew === (crew ?? remote.crew))
        this.giveUp(message, reason);
    }
  }
}
