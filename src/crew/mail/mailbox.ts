import { randomInt } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { Journal } from '../../base/journal.ts';
import { isFinal, type MessageStatus, STATUSES } from '../../protocol/messages.ts';
import type { Attempt } from '../../protocol/wire.ts';
import { nameKey } from '../names.ts';

/** How many finished messages stay in memory. Older ones are in the archived journals. */
const KEPT = 500;
const ROTATE_AFTER_BYTES = 256 * 1024;

const text = z.string();
const status = z.enum(STATUSES);

/** The extra fields of a message to or from another station. */
const remoteSchema = z.object({
  way: z.enum(['in', 'out']),
  /** `station:crew`, as a key. */
  crew: text,
  /** Grows with each message in this direction, so the last number is enough to recognise all duplicates. */
  seq: z.number(),
  /** The message's id on the sender's station. */
  id: z.optional(text),
  /** The recipient's crew was once listed. So if that crew is missing later, it is offline and not misspelt. */
  wasListed: z.optional(z.boolean()),
});

/** The fields of `MessageInfo`, and those that only the server needs. */
const messageSchema = z.object({
  id: text,
  to: text,
  status,
  reason: z.nullable(text),
  from: text,
  label: z.nullable(text),
  text,
  files: z.optional(z.array(text)),
  sentAt: z.number(),
  /** A command of the client, typed without a header. Only `reset` sends one. */
  isCommand: z.optional(z.literal(true)),
  /** The assignment that this message hands out or sends to be verified. A lost message undoes that step. */
  assignment: z.optional(text),
  /** The recipient's role ends when this message is delivered. */
  endsRole: z.optional(z.literal(true)),
  /** The person has yet to deal with this message, which went wrong or is addressed to the person. */
  isFlagged: z.optional(z.boolean()),
  /** The calls that sent the message, and that took it to a plugin or a hook. A repeat of either finds it by this. */
  sentBy: z.optional(text),
  takenBy: z.optional(text),
  remote: z.optional(remoteSchema),
  /** The status in the last receipt that was exchanged with the other station. */
  receipt: z.optional(status),
});
const changeSchema = z.partial(
  z.pick(messageSchema, { status: true, reason: true, isFlagged: true, receipt: true, takenBy: true }),
);
const entrySchema = z.union([z.object({ message: messageSchema }), z.extend(changeSchema, { id: text })]);

export type Message = z.infer<typeof messageSchema>;
export type Remote = z.infer<typeof remoteSchema>;
export type Draft = Omit<Message, 'id' | 'sentAt'>;
type Entry = z.infer<typeof entrySchema>;

/** Which status may follow which. A late receipt turns `uncertain` into `accepted`; nothing leads back to `queued`. */
const NEXT: Record<MessageStatus, MessageStatus[]> = {
  queued: ['submitting', 'cancelled', 'failed'],
  submitting: ['submitted', 'accepted', 'uncertain'],
  submitted: ['accepted', 'uncertain'],
  uncertain: ['accepted'],
  accepted: [],
  cancelled: [],
  failed: [],
};

/** Every message and its status, on disk before anyone is told. */
export class Mailbox extends EventEmitter<{ change: []; added: [Message]; advanced: [Message]; dismissed: [Message] }> {
  readonly #journal: Journal<Entry>;
  readonly #messages = new Map<string, Message>();
  /** The unfinished messages of each recipient, in order. */
  readonly #open = new Map<string, Set<Message>>();
  /** The last message to and from each remote crew. These are never archived. */
  readonly #lastRemote = new Map<string, Message>();
  /** A cache, since `all` is read on every change to the crew. */
  #all: Message[] | undefined;
  #sizeAfterRotation = 0;

  constructor(private readonly stateDir: string) {
    super();
    this.setMaxListeners(0);
    this.#journal = new Journal(join(stateDir, 'mail.jsonl'), entrySchema);
    for (const entry of this.#journal.read()) this.#apply(entry);
    this.#sizeAfterRotation = this.#journal.size / 2;
  }

  /** Oldest first. */
  get all(): readonly Message[] {
    this.#all ??= [...this.#messages.values()];
    return this.#all;
  }

  find(id: string): Message | undefined {
    return this.#messages.get(id);
  }

  openFor(recipient: string): ReadonlySet<Message> {
    return this.#open.get(nameKey(recipient)) ?? new Set();
  }

  /** For a call that is being repeated: the messages that an earlier try sent, or took. */
  handledBy(attempt: Attempt | undefined, how: 'sentBy' | 'takenBy'): Message[] {
    return attempt?.isRepeat ? this.all.filter((message) => message[how] === attempt.callId) : [];
  }

  lastRemote(way: Remote['way'], crew: string): Remote | undefined {
    return this.#lastRemote.get(`${way} ${crew}`)?.remote;
  }

  lastSeq(way: Remote['way'], crew: string): number {
    return this.lastRemote(way, crew)?.seq ?? 0;
  }

  add(drafts: Draft[]): Message[] {
    if (drafts.length === 0) return [];
    const messages = drafts.map((draft) => ({ id: this.#idFor(draft), ...draft, sentAt: Date.now() }));
    this.#record(messages.map((message) => ({ message })));
    for (const message of messages) this.emit('added', message);
    this.emit('change');
    return messages;
  }

  /** False when the message is past the point where this status could follow. */
  advance(message: Message, status: MessageStatus, reason: string | null = null, takenBy?: string): boolean {
    // A message to another station skips `submitting` here, since that step happens there.
    const isReported = message.remote?.way === 'out' && message.status === 'queued' && NEXT.submitting.includes(status);
    if (!isReported && !NEXT[message.status].includes(status)) return false;
    this.#record([{ id: message.id, status, reason, ...(takenBy && { takenBy }) }]);
    this.emit('advanced', message);
    this.emit('change');
    return true;
  }

  flag(message: Message, isFlagged: boolean): void {
    if (Boolean(message.isFlagged) === isFlagged) return;
    this.#record([{ id: message.id, isFlagged }]);
    if (!isFlagged) this.emit('dismissed', message);
    this.emit('change');
  }

  noteReceipts(receipts: [Message, MessageStatus][]): void {
    if (receipts.length > 0) this.#record(receipts.map(([{ id }, receipt]) => ({ id, receipt })));
  }

  /** Why a queued message waits. That changes often and is worked out anew after a restart, so it is not stored. */
  explain(message: Message, reason: string | null): void {
    if (message.status !== 'queued' || message.reason === reason) return;
    message.reason = reason;
    this.emit('change');
  }

  /** A message has the same id on both stations, unless that is taken here. */
  #idFor({ remote }: Draft): string {
    return remote?.id && !this.#messages.has(remote.id) ? remote.id : newId();
  }

  #record(entries: Entry[]): void {
    if (this.#journal.size > 2 * this.#sizeAfterRotation + ROTATE_AFTER_BYTES) this.#rotate();
    this.#journal.append(entries);
    for (const entry of entries) this.#apply(entry);
  }

  #rotate(): void {
    const last = new Set(this.#lastRemote.values());
    const owesReceipt = ({ remote, receipt, status }: Message) => remote?.way === 'in' && receipt !== status;
    const isDone = (message: Message) =>
      isFinal(message) && !message.isFlagged && !last.has(message) && !owesReceipt(message);
    for (const old of this.all.filter(isDone).slice(0, -KEPT)) this.#messages.delete(old.id);
    this.#all = undefined;
    const kept = this.all.map((message) => ({ message }));
    this.#journal.rotate(join(this.stateDir, `mail-${Date.now()}-${newId()}.jsonl`), kept);
    this.#sizeAfterRotation = this.#journal.size;
  }

  #apply(entry: Entry): void {
    if ('message' in entry) {
      this.#messages.set(entry.message.id, entry.message);
      this.#all = undefined;
    }
    const message = 'message' in entry ? entry.message : this.#messages.get(entry.id);
    if (!message) return;
    if ('id' in entry) Object.assign(message, entry);
    const { remote } = message;
    if (remote && 'message' in entry) this.#lastRemote.set(`${remote.way} ${remote.crew}`, message);
    const key = nameKey(message.to);
    const open = this.#open.get(key) ?? new Set();
    if (isFinal(message)) open.delete(message);
    else open.add(message);
    if (open.size > 0) this.#open.set(key, open);
    else this.#open.delete(key);
  }
}

function newId(): string {
  return randomInt(36 ** 7, 36 ** 8).toString(36);
}
