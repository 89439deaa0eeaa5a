import { EventEmitter } from 'node:events';
import type { KeptMap } from '../../base/kept.ts';
import type { Project } from '../../project/project.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type Actor, PERSON, RUNNER } from '../../protocol/members.ts';
import { hasGoneWrong, isFinal } from '../../protocol/messages.ts';
import { oneLine } from '../../protocol/text.ts';
import { goOnAfterLimits } from '../limits/go-on.ts';
import type { Member } from '../member.ts';
import type { Members } from '../members.ts';
import { isRoleVerb } from '../roles/verbs.ts';
import type { RosterEntry } from '../roster.ts';
import { postToBoard } from './board.ts';
import { idsIn, safeText } from './envelope.ts';
import { KeptFiles } from './kept-files.ts';
import { Loops } from './loops.ts';
import type { Draft, Mailbox, Message } from './mailbox.ts';
import { MemberDelivery } from './member-delivery.ts';
import { Outgoing } from './outgoing.ts';
import { refusalOf } from './readiness.ts';

const MUTE_MS = 60_000;

/** One message for one member of this crew. */
export type Letter = Pick<Draft, 'from' | 'to' | 'text'> &
  Partial<Pick<Draft, 'label' | 'files' | 'isCommand' | 'assignment' | 'endsRole' | 'remote' | 'sentBy'>> & {
    refusal?: string;
  };

/** Queues this crew's messages, hands them to each member's delivery, and tells the sender when one goes wrong. */
export class MessageQueue extends EventEmitter<{ change: []; noticeForOtherCrew: [about: Message, text: string] }> {
  readonly loops = new Loops();
  readonly outgoing: Outgoing;
  readonly #kept: KeptFiles;
  readonly #memberDeliveries = new WeakMap<Member, MemberDelivery>();
  /** Messages whose sender is waiting for the result, and so needs no notice. */
  readonly #awaited = new Set<Message>();
  #unmute: NodeJS.Timeout | undefined;

  constructor(
    private readonly project: Project,
    private readonly members: Members,
    readonly mailbox: Mailbox,
    private readonly notes: KeptMap<number>,
  ) {
    super();
    this.#muteUntil(notes.get('muted until') ?? 0);
    this.#kept = new KeptFiles(project, mailbox);
    this.outgoing = new Outgoing(project, members, mailbox, this.loops, this.#kept);
    members.on('joined', (member, isNew) => {
      goOnAfterLimits(member, this);
      if (isNew) this.deliveryTo(member).wake();
    });
    members.on('released', (name, keepsMail) => {
      this.loops.forget(name);
      if (keepsMail) this.#wake(name);
      else for (const message of [...mailbox.openFor(name)]) mailbox.advance(message, 'failed', `${name} was released`);
    });
    this.loops.on('change', () => this.#wakeAll());
    mailbox.on('change', () => this.emit('change'));
    mailbox.on('advanced', (message) => this.#tellSender(message));
  }

  get isMuted(): boolean {
    return this.#unmute !== undefined;
  }

  /** A delivery that the last server began goes on if its member lives. Otherwise it is never typed again by itself. */
  recover(): void {
    this.#kept.recover();
    for (const message of this.mailbox.all.filter((known) => !isFinal(known))) {
      const member = this.members.find(message.to);
      if (message.status === 'queued') this.mailbox.explain(message, 'offline');
      else if (!member || !this.deliveryTo(member).takeOver(message))
        this.mailbox.advance(message, 'uncertain', 'crew stopped during the delivery');
    }
    this.#wakeAll();
  }

  /** Resolves when each of these messages has either begun its delivery, or has the reason why it waits. */
  async decided(messages: Message[]): Promise<void> {
    const members = messages.flatMap(({ to }) => this.members.find(to) ?? []);
    await Promise.all(members.map((member) => this.deliveryTo(member).decided));
  }

  deliveryTo(member: Member): MemberDelivery {
    if (this.#memberDeliveries.has(member)) return this.#memberDeliveries.get(member)!;
    const delivery = new MemberDelivery(member, {
      mailbox: this.mailbox,
      isMuted: () => this.isMuted,
      isPaused: (message) => this.loops.holds(message),
      withFiles: (message) => this.withFiles(message),
      toBoard: (text) => postToBoard(this.project, text),
    });
    this.#memberDeliveries.set(member, delivery);
    return delivery;
  }

  /** A queued message with its files on the board. If a file is lost, fails the message and returns undefined. */
  withFiles(message: Message): Message | undefined {
    try {
      return this.#kept.restore(message);
    } catch (error) {
      if (message.remote?.way === 'out') this.outgoing.giveUp(message, messageOf(error));
      else this.mailbox.advance(message, 'failed', messageOf(error));
      return undefined;
    }
  }

  restoreUnreadFiles(): void {
    this.#kept.restoreUnread();
  }

  isDelivering(member: Member): boolean {
    return this.mailbox.openFor(member.name).size > 0 || this.deliveryTo(member).isBusy;
  }

  toggleMute(): void {
    this.notes.set('muted until', this.isMuted ? 0 : Date.now() + MUTE_MS);
    this.#muteUntil(this.notes.get('muted until')!);
    this.#wakeAll();
  }

  /** Stores the letters and starts their delivery. The status of each message returned is kept up to date. */
  send(letters: Letter[], isNowOrNever = false): Message[] {
    const onBoard = new Map<string, string>();
    const drafts = letters.map(({ refusal, label = null, ...letter }): Draft => {
      const member = this.members.find(letter.to);
      const obstacle = isNowOrNever && (member ? this.deliveryTo(member).obstacle : 'offline');
      const reason =
        refusal ?? (member && refusalOf(member)) ?? (obstacle ? `cannot be delivered now: ${obstacle}` : null);
      const { text } = letter;
      if (Buffer.byteLength(text) > LIMITS.typedMessageBytes && !onBoard.has(text))
        onBoard.set(text, postToBoard(this.project, text));
      const draft = { ...letter, label, text: onBoard.get(text) ?? text, reason };
      if (reason) return { ...draft, status: 'failed' };
      // Another station's answer to the person is shown in Needs you.
      if (letter.to === PERSON.name) return { ...draft, status: 'submitted', isFlagged: true };
      return { ...draft, status: 'queued' };
    });
    const messages = this.#kept.add(drafts);
    for (const { from, to, status } of messages) {
      if (status === 'queued' && (from.includes(':') || this.members.find(from))) this.loops.note(from, to);
      this.#wake(to);
    }
    return messages;
  }

  /** Sends a message from crew itself. Undefined when there is no such member. */
  notify(name: string, text: string): Message | undefined {
    const to = this.members.roster.find(name)?.name;
    return to ? this.send([{ from: RUNNER.name, to, text: safeText(text) }])[0] : undefined;
  }

  /** Releases a member that crew has no more work for. What crew had yet to tell it is withdrawn, and other mail is kept. */
  dismiss(entry: RosterEntry): Promise<void> {
    this.withdrawNotices(entry.name);
    return this.members.release([entry], true);
  }

  /** crew's last message to a member went wrong, and the person has yet to deal with that. */
  hasLostNotice(name: string): boolean {
    return Boolean(this.#noticesTo(name).at(-1)?.isFlagged);
  }

  /** For a member that is about to be told everything anew. False if it had missed nothing. */
  dismissLostNotices(name: string): boolean {
    const lost = this.#noticesTo(name).filter(({ isFlagged }) => isFlagged);
    for (const message of lost) this.mailbox.flag(message, false);
    return lost.length > 0;
  }

  withdrawNotices(name: string): void {
    for (const message of [...this.mailbox.openFor(name)])
      if (message.from === RUNNER.name) this.mailbox.advance(message, 'cancelled');
  }

  cancel(id: string, actor: Actor): Message {
    const message = this.#own(id, actor);
    if (message.remote?.way === 'out' && message.status === 'queued' && !this.outgoing.unsent.has(message))
      throw new CrewError(`Message ${id} may have left this station, so it can only be cancelled there.`, 'failed');
    if (this.mailbox.advance(message, 'cancelled')) return message;
    throw new CrewError(`Message ${id} is ${message.status}; only a queued one can be cancelled.`, 'failed');
  }

  /** A new message with the same text, from the same sender. */
  resend(id: string, actor: Actor): Message[] {
    const message = this.#own(id, actor);
    const { from, label, to, text, files, status, isCommand } = message;
    if (!hasGoneWrong(message) || isCommand)
      throw new CrewError(`Message ${id} is ${status}. To repeat it, send a new one.`, 'failed');
    // The verb's effect was undone or never allowed, so the rules must check it again as a new message.
    if (status !== 'uncertain' && (message.assignment || isRoleVerb(text)))
      throw new CrewError(`Message ${id} is a role's verb that never took effect. Send it as a new message.`, 'failed');
    const letter = { from, label, text, files };
    const sent =
      message.remote?.way === 'out'
        ? this.outgoing.send(letter, [to])
        : this.send([{ ...letter, to: this.members.entryOf(to).name }]);
    this.mailbox.flag(message, false);
    return sent;
  }

  /** Marks the messages in this prompt as accepted, since the member's client has reported the prompt. */
  confirm(member: Member, prompt: string): void {
    for (const message of idsIn(prompt).flatMap((id) => this.mailbox.find(id) ?? [])) {
      if (this.members.find(message.to) === member && this.mailbox.advance(message, 'accepted'))
        this.mailbox.flag(message, false);
    }
  }

  /** Resolves when all messages have their final status, when time runs out, or when the signal is aborted. */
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
      if (signal.aborted) finish();
      else check();
    });
  }

  #noticesTo(name: string): Message[] {
    return this.mailbox.all.filter(({ from, to }) => from === RUNNER.name && to === name);
  }

  #muteUntil(time: number): void {
    const left = Math.min(time - Date.now(), MUTE_MS);
    clearTimeout(this.#unmute);
    this.#unmute = left > 0 ? setTimeout(() => this.toggleMute(), left).unref() : undefined;
  }

  #wake(name: string): void {
    const member = this.members.find(name);
    if (member) this.deliveryTo(member).wake();
    else for (const message of this.mailbox.openFor(name)) this.mailbox.explain(message, 'offline');
  }

  #wakeAll(): void {
    for (const { name } of this.members.all) this.#wake(name);
    this.emit('change');
  }

  #own(id: string, actor: Actor): Message {
    const message = this.mailbox.find(id);
    if (!message)
      throw new CrewError(
        `No recent message has the id "${oneLine(id, 40)}". See crew inbox, in the recipient's crew.`,
      );
    if (actor.kind === PERSON.kind || actor.name === message.from) return message;
    throw new CrewError(
      `Message ${id} is from ${message.from}; only its sender or the person can change it.`,
      'failed',
    );
  }

  /** Tells the sender that a message went wrong. If the sender cannot be told, flags the message for the person. */
  #tellSender(message: Message): void {
    if (!hasGoneWrong(message) || message.status === 'cancelled' || this.#awaited.has(message)) return;
    // A sender on another station learns of it from the receipt.
    if (message.remote?.way === 'in') return;
    const { id, from, to, status, reason } = message;
    const address = from.includes(':') ? `${this.project.name}:${to}` : to;
    const text = `Your message ${id} to ${address} is ${status}: ${reason}.`;
    const notice = this.notify(from, text);
    if (notice && !hasGoneWrong(notice)) return;
    this.mailbox.flag(message, true);
    if (from.includes(':')) this.emit('noticeForOtherCrew', message, text);
  }
}
