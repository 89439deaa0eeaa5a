import { EventEmitter } from 'node:events';
import type { Project } from '../../core/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import { formatBytes, LIMITS } from '../../protocol/limits.ts';
import { type Actor, RUNNER } from '../../protocol/members.ts';
import { hasGoneWrong, isFinal } from '../../protocol/messages.ts';
import type { Args } from '../../protocol/operations.ts';
import { oneLine, plainText } from '../../protocol/text.ts';
import type { Member } from '../member.ts';
import type { Members } from '../members.ts';
import { postToBoard } from './board.ts';
import { Courier } from './courier.ts';
import { idsIn, withoutHeaders } from './envelope.ts';
import type { Draft, Mailbox, Message } from './mailbox.ts';
import { refusalOf } from './readiness.ts';
import { recipientsOf } from './targets.ts';

const MUTE_MS = 60_000;

/** Takes messages, hands them to couriers, and tells the sender when one goes wrong. */
export class Post extends EventEmitter<{ change: [] }> {
  readonly mailbox: Mailbox;
  /** Messages that went wrong and that the person has yet to dismiss. */
  readonly undelivered = new Set<Message>();
  readonly #project: Project;
  readonly #members: Members;
  readonly #couriers = new WeakMap<Member, Courier>();
  /** Their sender is waiting for the result, and needs no notice. */
  readonly #awaited = new Set<Message>();
  #unmute: NodeJS.Timeout | undefined;

  constructor(project: Project, members: Members, mailbox: Mailbox) {
    super();
    this.#project = project;
    this.#members = members;
    this.mailbox = mailbox;
    const route = { mailbox, isMuted: () => this.isMuted, toBoard: (text: string) => postToBoard(project, text) };
    members.on('joined', (member) => {
      this.#couriers.set(member, new Courier(member, route));
      this.#wake(member.name);
    });
    members.on('released', (name) => {
      for (const message of [...mailbox.openFor(name)]) mailbox.advance(message, 'failed', `${name} was released`);
    });
    mailbox.on('change', () => this.emit('change'));
    mailbox.on('advanced', (message) => this.#tellSender(message));
    this.#recover();
  }

  get isMuted(): boolean {
    return this.#unmute !== undefined;
  }

  isDelivering(member: Member): boolean {
    return this.mailbox.openFor(member.name).size > 0 || Boolean(this.#couriers.get(member)?.isBusy);
  }

  toggleMute(): void {
    clearTimeout(this.#unmute);
    this.#unmute = this.isMuted ? undefined : setTimeout(() => this.toggleMute(), MUTE_MS).unref();
    for (const { name } of this.#members.all) this.#wake(name);
    this.emit('change');
  }

  /** One message for each recipient. The objects returned follow their status. */
  send(sender: Actor, { target, message, from, now }: Args<'message'>): Message[] {
    const text = checkText(message);
    const recipients = recipientsOf(target, sender, this.#members);
    const body = Buffer.byteLength(text) > LIMITS.typedMessageBytes ? postToBoard(this.#project, text) : text;
    const label = oneLine(from ?? '', 40).replace(/[()[\]]/g, '') || null;
    return this.#enqueue(
      recipients.map(({ name, member, refusal }) => {
        const obstacle = now && (member ? this.#couriers.get(member)!.obstacle : 'offline');
        const reason =
          refusal ?? (member && refusalOf(member)) ?? (obstacle ? `cannot be typed now: ${obstacle}` : null);
        return { from: sender.name, label, to: name, text: body, status: reason ? 'failed' : 'queued', reason };
      }),
    );
  }

  /** A word from crew itself. False when that member cannot get it. */
  notify(name: string, message: string): boolean {
    return Boolean(this.#members.roster.find(name)) && !this.send(RUNNER, { target: name, message }).some(hasGoneWrong);
  }

  /** Queues one of the client's own commands, which waits for the same safe moment as a message. */
  command(sender: Actor, member: Member, text: string): Message[] {
    const draft: Draft = { from: sender.name, label: null, to: member.name, text, status: 'queued', reason: null };
    return this.#enqueue([{ ...draft, isCommand: true }]);
  }

  cancel(id: string, actor: Actor): Message {
    const message = this.#own(id, actor);
    if (this.mailbox.advance(message, 'cancelled')) return message;
    throw new CrewError(`Message ${id} is ${message.status}; only a queued one can be cancelled.`, 'failed');
  }

  resend(id: string, actor: Actor): Message[] {
    const message = this.#own(id, actor);
    if (!hasGoneWrong(message) || message.isCommand) {
      throw new CrewError(`Message ${id} is ${message.status}. To repeat it, send a new one.`, 'failed');
    }
    const sent = this.send(actor, { target: message.to, message: message.text, from: message.label ?? undefined });
    this.dismiss(id);
    return sent;
  }

  dismiss(id: string): void {
    this.undelivered.delete(this.mailbox.find(id)!);
    this.emit('change');
  }

  /** A member's conversation has reported this prompt. */
  confirm(member: Member, prompt: string): void {
    for (const message of idsIn(prompt).flatMap((id) => this.mailbox.find(id) ?? [])) {
      if (message.to === member.name && this.mailbox.advance(message, 'accepted')) this.dismiss(message.id);
    }
  }

  /** Resolves when all have their final status, when time runs out, or when the signal is raised. */
  settled(messages: Message[], signal: AbortSignal, timeoutMs?: number): Promise<void> {
    return new Promise((resolve) => {
      const check = () => messages.every(isFinal) && finish();
      const finish = () => {
        clearTimeout(timer);
        signal.removeEventListener('abort', finish);
        for (const message of messages) this.#awaited.delete(message);
        this.mailbox.off('advanced', check);
        resolve();
      };
      for (const message of messages) this.#awaited.add(message);
      this.mailbox.on('advanced', check);
      signal.addEventListener('abort', finish);
      const timer = timeoutMs === undefined ? undefined : setTimeout(finish, timeoutMs);
      check();
    });
  }

  #enqueue(drafts: Draft[]): Message[] {
    const messages = this.mailbox.add(drafts);
    for (const { to } of messages) this.#wake(to);
    return messages;
  }

  #wake(name: string): void {
    const member = this.#members.find(name);
    if (member) this.#couriers.get(member)?.wake();
    else for (const message of this.mailbox.openFor(name)) this.mailbox.explain(message, 'offline');
  }

  #own(id: string, actor: Actor): Message {
    const message = this.mailbox.find(id);
    if (!message) throw new CrewError(`No recent message has the id "${oneLine(id, 40)}". See crew inbox.`);
    if (actor.kind === 'person' || actor.name === message.from) return message;
    throw new CrewError(
      `Message ${id} is from ${message.from}; only its sender or the person can change it.`,
      'failed',
    );
  }

  #tellSender(message: Message): void {
    if (!hasGoneWrong(message) || message.status === 'cancelled' || this.#awaited.has(message)) return;
    const { id, from, to, status, reason } = message;
    if (!this.notify(from, `Your message ${id} to ${to} is ${status}: ${reason}.`)) this.undelivered.add(message);
  }

  /** What the last server was typing may or may not have arrived, and is never typed again by itself. */
  #recover(): void {
    for (const message of this.mailbox.all.filter((known) => !isFinal(known))) {
      if (message.status !== 'queued') this.mailbox.advance(message, 'uncertain', 'crew stopped during the delivery');
      else if (this.#members.roster.find(message.to)) this.mailbox.explain(message, 'offline');
      else this.mailbox.advance(message, 'failed', `${message.to} was released`);
    }
  }
}

/** The text as it will be typed. */
export function checkText(message: string): string {
  if (Buffer.byteLength(message) > LIMITS.messageBytes) {
    throw new CrewError(`A message is limited to ${formatBytes(LIMITS.messageBytes)}. Send a file's path instead.`);
  }
  const text = withoutHeaders(plainText(message)).trimEnd();
  if (!text) throw new CrewError('The message is empty. Give its text, or - to read it from standard input.');
  return text;
}
