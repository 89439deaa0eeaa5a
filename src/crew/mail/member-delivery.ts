import { log } from '../../base/log.ts';
import { messageOf } from '../../protocol/errors.ts';
import { AWAITING_RECEIPT } from '../../protocol/messages.ts';
import type { Attempt } from '../../protocol/wire.ts';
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
const HELD_RETRY_MS = 50;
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

interface Listener {
  callId: string | undefined;
  take(text: string | null): void;
}

/** Brings one member its messages, one at a time and in order: by its plugin if it has one, else by typing. */
export class MemberDelivery {
  isBusy = false;
  /** Resolves when the delivery that began last has either reached `submitting` or been put off. */
  decided: Promise<void> = Promise.resolve();
  #listener: Listener | undefined;
  #timer: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;
  #lastReason: string | undefined;

  constructor(
    private readonly member: Member,
    private readonly parts: DeliveryParts,
  ) {
    member.on('activity', () => {
      if (member.isGone) this.#listener?.take(null);
      // One report of the pane raises several events, and the state is right only after the last.
      if (!this.isBusy && !this.#immediate && this.#queue.size > 0)
        this.#immediate = setImmediate(() => this.wake(false));
    });
  }

  /** Why a new message could not be delivered at once. */
  get obstacle(): string | undefined {
    return this.#holdOn(false)?.reason ?? (this.isBusy || this.#next ? 'another message is before it' : undefined);
  }

  /** For a client's plugin: the next message, or null when there will be none for this listener. */
  listen(signal: AbortSignal, attempt: Attempt | undefined): Promise<string | null> {
    const [missed] = this.parts.mailbox.handledBy(attempt, 'takenBy');
    if (missed) return Promise.resolve(envelope(missed));
    this.#listener?.take(null);
    return new Promise((resolve) => {
      const take = (text: string | null) => {
        if (this.#listener?.take === take) this.#listener = undefined;
        resolve(text);
      };
      this.#listener = { callId: attempt?.callId, take };
      signal.addEventListener('abort', () => take(null));
      this.wake();
    });
  }

  /** For a hook after a tool call: as many waiting messages as its answer can carry. The client gives no receipt for them. */
  takeMidTurn(attempt: Attempt | undefined): string | undefined {
    const { mailbox, withFiles, toBoard, isMuted } = this.parts;
    const { contextBytes: limit = 0, takesByFile } = this.member.adapter;
    const textOf = (message: Message) => envelope(message, takesByFile?.test(envelope(message)) ? toBoard : undefined);
    const taken = mailbox.handledBy(attempt, 'takenBy').map(textOf);
    for (let next = this.#next; next?.status === 'queued' && !next.isCommand && !isMuted(); next = this.#next) {
      const ready = withFiles(next);
      if (!ready) continue;
      if (Buffer.byteLength([...taken, envelope(ready)].join('\n\n')) > limit) break;
      const text = textOf(ready);
      mailbox.advance(next, 'submitting', null, attempt?.callId);
      mailbox.advance(next, 'submitted');
      taken.push(text);
    }
    return taken.join('\n\n') || undefined;
  }

  /** Goes on with a delivery that an earlier server had begun. False when nobody can tell how far it got. */
  takeOver(message: Message): boolean {
    const { mailbox } = this.parts;
    const { adapter, pane } = this.member;
    const typed = pane.formerDelivery?.id === message.id ? pane.formerDelivery : undefined;
    // A plugin or a hook that missed its answer asks again.
    if (message.takenBy && !adapter.hasPlugin) mailbox.advance(message, 'submitted');
    else if (message.takenBy || message.status === 'submitted')
      this.#occupy(this.#follow(message, this.member.turns, !adapter.hasPlugin));
    else if (typed) this.#occupy(this.#type(message, typed.text, typed.writes));
    else return false;
    return true;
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
      const hold = this.isBusy
        ? { reason: this.parts.isMuted() ? 'muted' : 'working' }
        : next && this.#holdOn(Boolean(next.isCommand));
      if (refusal) for (const message of [...this.#queue]) this.parts.mailbox.advance(message, 'failed', refusal);
      else if (hold || !next) this.#hold(hold ?? { reason: 'paused' }, hasNewMail);
      else this.#begin(next);
    } catch (error) {
      this.#holdAfterFault(error);
    }
  }

  #holdAfterFault(error: unknown): void {
    this.#hold({ reason: `cannot be recorded (${messageOf(error)})`, retryMs: RETRY_AFTER_FAULT_MS }, true);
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
    const { state, adapter, pane } = this.member;
    if (this.parts.isMuted()) return { reason: 'muted' };
    // It is being put to sleep.
    if (pane.isHeld && !this.isBusy) return { reason: 'working', retryMs: HELD_RETRY_MS };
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
    const { withFiles, toBoard } = this.parts;
    const { hasPlugin, resetsByPlugin } = this.member.adapter;
    const listener = (message.isCommand ? resetsByPlugin : hasPlugin) ? this.#listener : undefined;
    const ready = withFiles(message);
    if (!ready) {
      this.#immediate = setImmediate(() => this.wake());
      return;
    }
    const whole = envelope(ready);
    const text = listener || canType(this.member, whole) ? whole : envelope(ready, toBoard);
    this.#occupy(listener ? this.#handOver(message, text, listener) : this.#type(message, text, 0));
  }

  /** No other delivery begins until this one is over. */
  #occupy(delivery: Promise<unknown>): void {
    this.isBusy = true;
    const onFault = (error: unknown) => {
      this.isBusy = false;
      this.#holdAfterFault(error);
    };
    const onEnd = () => {
      this.isBusy = false;
      this.wake();
      this.member.emit('activity');
    };
    delivery.then(onEnd, onFault);
  }

  /** False when the message must not be delivered after all. */
  #markSubmitting(message: Message, takenBy?: string): boolean {
    const { mailbox } = this.parts;
    this.isBusy = true;
    if (message.status !== 'submitting' && !mailbox.advance(message, 'submitting', null, takenBy)) {
      // The message's last status could not be recorded, so it must not be delivered again.
      mailbox.advance(message, 'uncertain', 'its delivery could not be recorded');
      return false;
    }
    this.#hold({ reason: 'working' }, true);
    return true;
  }

  async #handOver(message: Message, text: string, listener: Listener): Promise<void> {
    const { turns, state } = this.member;
    if (!this.#markSubmitting(message, listener.callId)) return;
    listener.take(text);
    await this.#follow(message, turns, state === 'idle');
  }

  async #type(message: Message, text: string, writes: number): Promise<void> {
    const member = this.member;
    const { turns, adapter, pane } = member;
    const submitKey = (!message.isCommand && adapter.submitKey) || 'enter';
    const isReceived = () => message.status === 'accepted';
    let decide = () => {};
    this.decided = new Promise((resolve) => (decide = resolve));
    const work = async (): Promise<'put off' | { problem: string | undefined }> => {
      // The pane's report was older when this delivery was chosen, and the person may have typed since.
      const hold = writes === 0 && (member.isGone || this.parts.isMuted() || holdOn(member));
      if (hold && message.status === 'submitting') return { problem: 'crew stopped during the delivery' };
      if (hold || !this.#markSubmitting(message)) return 'put off';
      decide();
      return { problem: await typeInto(member, { text, submitKey, writes, isReceived }) };
    };
    const outcome = await pane.hold(message.id, text, work).finally(() => setImmediate(decide));
    if (outcome === 'put off') return;
    if (outcome.problem) this.parts.mailbox.advance(message, 'uncertain', outcome.problem);
    else await this.#follow(message, turns, true);
  }

  /** Records that a message has been submitted. For an idle member, also waits until its turn has begun. */
  async #follow(message: Message, turns: number, wasIdle: boolean): Promise<void> {
    const member = this.member;
    const { mailbox } = this.parts;
    if (member.adapter.kind !== 'agent' || message.isCommand) {
      mailbox.advance(message, 'submitted');
      if (message.isCommand) await member.until(() => false, RESET_MS);
      return;
    }
    mailbox.advance(message, 'submitted', AWAITING_RECEIPT);
    const receipt = this.#awaitReceipt(message).catch(log);
    if (!wasIdle) return;
    await receipt;
    await member.until(() => member.turns !== turns, TURN_MS);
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
