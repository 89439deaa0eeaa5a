import { log } from '../../base/log.ts';
import { messageOf } from '../../protocol/errors.ts';
import { AWAITING_RECEIPT } from '../../protocol/messages.ts';
import type { Member } from '../member.ts';
import { envelope } from './envelope.ts';
import type { Mailbox, Message } from './mailbox.ts';
import { type Hold, holdOn, refusalOf } from './readiness.ts';
import { canType, typeInto } from './typing.ts';

const RECEIPT_MS = 15_000;
/** A client reports the turn that a message began a little after the receipt. */
const TURN_MS = 1000;
/** A client redraws after a reset, and drops what is typed meanwhile. */
const RESET_MS = 500;
const RETRY_AFTER_FAULT_MS = 5000;

export interface DeliveryParts {
  mailbox: Mailbox;
  isMuted(): boolean;
  /** The message is part of a loop. Later messages pass it. */
  isPaused(message: Message): boolean;
  /** The message with its files on the board. Undefined when a file is lost, which fails the message. */
  withFiles(message: Message): Message | undefined;
  toBoard(text: string): string;
}

type Listener = (text: string | null) => void;

/** Brings one member its messages, one at a time and in order: by its plugin if it has one, else by typing. */
export class MemberDelivery {
  isBusy = false;
  #listener: Listener | undefined;
  #timer: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;
  #lastReason: string | undefined;

  constructor(
    private readonly member: Member,
    private readonly parts: DeliveryParts,
  ) {
    member.on('activity', () => {
      if (member.isGone) this.#listener?.(null);
      // Activity is reported from inside the emulator's parser, where the screen may be half drawn.
      if (!this.isBusy && !this.#immediate && this.#queue.size > 0)
        this.#immediate = setImmediate(() => this.wake(false));
    });
  }

  /** Why a new message could not be delivered at once. */
  get obstacle(): string | undefined {
    return this.#holdOn(false)?.reason ?? (this.isBusy || this.#next ? 'another message is before it' : undefined);
  }

  /** For a client's plugin: the next message, or null when there will be none for this listener. */
  listen(signal: AbortSignal): Promise<string | null> {
    this.#listener?.(null);
    return new Promise((resolve) => {
      const listener: Listener = (text) => {
        if (this.#listener === listener) this.#listener = undefined;
        resolve(text);
      };
      this.#listener = listener;
      signal.addEventListener('abort', () => listener(null));
      this.wake();
    });
  }

  /** For a hook after a tool call: as many waiting messages as its answer can carry. The client gives no receipt for them. */
  takeMidTurn(): string | undefined {
    const { mailbox, withFiles, toBoard, isMuted } = this.parts;
    const { contextBytes: limit = 0, takesByFile } = this.member.adapter;
    const taken: string[] = [];
    for (let next = this.#next; next?.status === 'queued' && !next.isCommand && !isMuted(); next = this.#next) {
      const ready = withFiles(next);
      if (!ready) continue;
      const whole = envelope(ready);
      if (Buffer.byteLength([...taken, whole].join('\n\n')) > limit) break;
      const text = takesByFile?.test(whole) ? envelope(ready, toBoard) : whole;
      mailbox.advance(next, 'submitting');
      mailbox.advance(next, 'submitted');
      taken.push(text);
    }
    return taken.join('\n\n') || undefined;
  }

  /** Begins the next delivery if it can, and otherwise records why not. */
  wake(hasNewMail = true): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#immediate);
    this.#immediate = undefined;
    if (this.#queue.size === 0 || this.member.isGone) return;
    try {
      const next = this.#next;
      const refusal = refusalOf(this.member);
      const hold = this.isBusy ? { reason: 'working' } : next && this.#holdOn(Boolean(next.isCommand));
      if (refusal) for (const message of [...this.#queue]) this.parts.mailbox.advance(message, 'failed', refusal);
      else if (hold || !next) this.#hold(hold ?? { reason: 'paused' }, hasNewMail);
      else this.#begin(next);
    } catch (error) {
      this.#hold({ reason: `cannot be recorded (${messageOf(error)})`, retryMs: RETRY_AFTER_FAULT_MS }, true);
    }
  }

  get #queue(): ReadonlySet<Message> {
    return this.parts.mailbox.openFor(this.member.name);
  }

  get #next(): Message | undefined {
    for (const message of this.#queue) {
      // A busy client's plugin may hold several, until the model's next step.
      if (message.status === 'submitted' && this.member.adapter.hasPlugin) continue;
      if (message.status !== 'queued' || !this.parts.isPaused(message)) return message;
    }
    return undefined;
  }

  #holdOn(isCommand: boolean): Hold | undefined {
    const { state, adapter } = this.member;
    if (this.parts.isMuted()) return { reason: 'muted' };
    if (!adapter.hasPlugin) return holdOn(this.member);
    if (state !== 'idle' && state !== 'working') return { reason: state };
    if (!this.#listener) return { reason: state === 'idle' ? 'starting' : state };
    if (!isCommand) return undefined;
    // A reset would take with it the messages that the plugin still holds, and the person's draft.
    return [...this.#queue].some(({ status }) => status === 'submitted') ? { reason: 'working' } : holdOn(this.member);
  }

  #hold({ reason, retryMs }: Hold, hasNewMail: boolean): void {
    if (retryMs !== undefined) this.#timer = setTimeout(() => this.wake(), retryMs + 1).unref();
    if (reason === this.#lastReason && !hasNewMail) return;
    this.#lastReason = reason;
    for (const message of this.#queue)
      this.parts.mailbox.explain(message, this.parts.isPaused(message) ? 'paused' : reason);
  }

  #begin(message: Message): void {
    const { mailbox, withFiles, toBoard } = this.parts;
    const { hasPlugin, resetsByPlugin } = this.member.adapter;
    const listener = (message.isCommand ? resetsByPlugin : hasPlugin) ? this.#listener : undefined;
    const ready = withFiles(message);
    if (!ready) {
      this.#immediate = setImmediate(() => this.wake());
      return;
    }
    const whole = envelope(ready);
    const text = listener || canType(this.member, whole) ? whole : envelope(ready, toBoard);
    if (!mailbox.advance(message, 'submitting')) {
      // The message's last status could not be recorded, so it must not be delivered again.
      mailbox.advance(message, 'uncertain', 'its delivery could not be recorded');
      this.wake();
      return;
    }
    this.isBusy = true;
    this.#hold({ reason: 'working' }, true);
    this.#deliver(message, text, listener)
      .catch(log)
      .finally(() => {
        this.isBusy = false;
        this.wake();
        this.member.emit('activity');
      });
  }

  async #deliver(message: Message, text: string, listener: Listener | undefined): Promise<void> {
    const member = this.member;
    const { mailbox } = this.parts;
    const { turns, adapter, state } = member;
    const isReceived = () => message.status === 'accepted';
    const submitKey = (!message.isCommand && adapter.submitKey) || 'enter';
    const problem = listener ? listener(text) : await typeInto(member, { text, submitKey, isReceived });
    if (problem) {
      mailbox.advance(message, 'uncertain', problem);
    } else if (adapter.kind !== 'agent' || message.isCommand) {
      mailbox.advance(message, 'submitted');
      if (message.isCommand) await member.until(() => false, RESET_MS);
    } else {
      mailbox.advance(message, 'submitted', AWAITING_RECEIPT);
      const receipt = this.#awaitReceipt(message).catch(log);
      if (state !== 'idle') return;
      await receipt;
      await member.until(() => member.turns !== turns, TURN_MS);
    }
  }

  async #awaitReceipt(message: Message): Promise<void> {
    const member = this.member;
    const isSettled = () => message.status === 'accepted' || member.state === 'exited' || member.isGone;
    // A plugin confirms at the model's next step, which can take long. So only the time between turns counts.
    const isMidTurn = () =>
      Boolean(member.adapter.hasPlugin) && ['working', 'blocked', 'limited'].includes(member.state);
    while (!isSettled() && (await member.until(() => isSettled() || isMidTurn(), RECEIPT_MS)))
      await member.until(() => isSettled() || !isMidTurn());
    this.parts.mailbox.advance(message, 'uncertain', `it was submitted, but ${member.name} did not confirm it`);
    this.wake();
    member.emit('activity');
  }
}
