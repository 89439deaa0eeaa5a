import { log } from '../../base/log.ts';
import { messageOf } from '../../protocol/errors.ts';
import { AWAITING_RECEIPT } from '../../protocol/messages.ts';
import type { Attempt } from '../../protocol/wire.ts';
import type { Member } from '../member.ts';
import { envelope } from './envelope.ts';
import type { Mailbox, Message } from './mailbox.ts';
import { OwnText } from './own-text.ts';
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
  /** The last text that was pasted and not submitted, until the next one is pasted. */
  #unsent: OwnText | undefined;

  constructor(
    private readonly member: Member,
    private readonly parts: DeliveryParts,
  ) {
    this.#unsent = OwnText.keptBy(member);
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

  /** The text of the message under way, if that waits for the client to show it or to take its Enter. */
  get stranded(): OwnText | undefined {
    return this.#next?.id === this.#unsent?.note.id ? this.#unsent : undefined;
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
    else if (typed && this.stranded) this.#occupy(this.#rescue(message, this.stranded));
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
        ? { reason: this.parts.isMuted() ? 'muted' : this.stranded ? 'unsent' : 'working' }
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
    if (state === 'idle' && this.member.lacksTools) return { reason: 'tools' };
    if (!adapter.hasPlugin) {
      const hold = holdOn(this.member);
      const isOwn = hold?.reason === 'draft' && this.#unsent?.isInBox && !this.#unsent.isTouched;
      return isOwn ? { ...hold, reason: 'unsent' } : hold;
    }
    if (state !== 'idle' && state !== 'working') return { reason: state };
    if (this.member.lacksTools) return { reason: state };
    if (!this.#listener) return { reason: state === 'idle' ? 'starting' : state };
    if (!isCommand) return undefined;
    // A reset would take with it the messages that the plugin still holds, and the person's draft.
    return [...this.#queue].some(({ status }) => status === 'submitted') ? { reason: 'working' } : holdOn(this.member);
  }

  #hold({ reason: seen, retryMs, isMidFrame }: Hold, hasNewMail: boolean): void {
    const last = this.#lastReason;
    const reason = isMidFrame && (last === 'draft' || last === 'unsent') ? last : seen;
    if (retryMs !== undefined) this.#timer = setTimeout(() => this.wake(), retryMs + 1).unref();
    if (reason === last && !hasNewMail) return;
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
    const { turns, pane } = member;
    let decide = () => {};
    this.decided = new Promise((resolve) => (decide = resolve));
    const work = async () => {
      // The pane's report was older when this delivery was chosen, and the person may have typed since.
      const hold = writes === 0 && (member.isGone || this.parts.isMuted() || holdOn(member));
      if (hold && message.status === 'submitting')
        this.parts.mailbox.advance(message, 'uncertain', 'crew stopped during the delivery');
      if (hold || !this.#markSubmitting(message)) return undefined;
      decide();
      return this.#submit(message, text, writes);
    };
    const typed = await pane.hold(message.id, text, work).finally(() => setImmediate(decide));
    if (typed) await (this.#unsent ? this.#rescue(message, typed) : this.#follow(message, turns, true, typed));
  }

  /** Call it with the guard held. The text is `#unsent` afterwards if it may not have been submitted. */
  async #submit(message: Message, text: string, writes: number): Promise<OwnText> {
    const member = this.member;
    const submitKey = (!message.isCommand && member.adapter.submitKey) || 'enter';
    this.#forgetUnsent();
    const unsent = await typeInto(member, { text, submitKey, writes, isReceived: () => message.status === 'accepted' });
    const problem = `it was submitted, but ${member.name} did not confirm it`;
    const typed = new OwnText(member, { id: message.id, text, at: Date.now(), problem, ...unsent });
    if (unsent && !member.isGone) typed.keep();
    if (unsent) this.#unsent = typed;
    return typed;
  }

  /** Submits a text that is in the box already. Undefined if it is not, or if the person may have changed it. */
  #submitAgain(message: Message, typed: OwnText): Promise<OwnText | undefined> {
    const { text } = typed.note;
    return this.member.pane.hold(message.id, text, async () => {
      this.member.refresh();
      return typed.isInBox && !typed.isTouched ? this.#submit(message, text, 1) : undefined;
    });
  }

  /** Waits for a client that was slow or opened a dialog, and then submits the text. The person may type meanwhile. */
  async #rescue(message: Message, typed: OwnText): Promise<void> {
    const { turns } = this.member;
    this.#hold({ reason: 'unsent' }, true);
    // No status has changed, and Needs you must begin to count.
    this.member.emit('change');
    const fate = await typed.fate(() => message.status === 'accepted');
    if (fate === 'taken') {
      this.#forgetUnsent();
      return this.#follow(message, turns, true);
    }
    const turnsBefore = this.member.turns;
    const again = fate === 'in the box' ? await this.#submitAgain(message, typed) : undefined;
    if (again && !this.#unsent) return this.#follow(message, turnsBefore, true);
    // A client that goes on ignoring Enter gets no more of them.
    if (fate === 'in the box' && !(again && typed.note.wasPressed)) return this.#rescue(message, again ?? typed);
    this.parts.mailbox.advance(message, 'uncertain', (again ?? typed).note.problem);
  }

  #forgetUnsent(): void {
    this.#unsent?.forget();
    this.#unsent = undefined;
  }

  /** Records that a message has been submitted. For an idle member, also waits until its turn has begun. */
  async #follow(message: Message, turns: number, wasIdle: boolean, typed?: OwnText): Promise<void> {
    const member = this.member;
    const { mailbox } = this.parts;
    if (member.adapter.kind !== 'agent' || message.isCommand) {
      mailbox.advance(message, 'submitted');
      if (message.isCommand) await member.until(() => false, RESET_MS);
      return;
    }
    mailbox.advance(message, 'submitted', AWAITING_RECEIPT);
    const receipt = this.#awaitReceipt(message, typed).catch(log);
    if (!wasIdle) return;
    await receipt;
    await member.until(() => member.turns !== turns, TURN_MS);
  }

  async #awaitReceipt(message: Message, typed?: OwnText): Promise<void> {
    const member = this.member;
    const isSettled = () => message.status === 'accepted' || member.state === 'exited' || member.isGone;
    // A plugin confirms at the model's next step, which can take long. So only the time between turns counts.
    const isMidTurn = () =>
      Boolean(member.adapter.hasPlugin) && ['working', 'blocked', 'limited'].includes(member.state);
    while (!isSettled() && (await member.until(() => isSettled() || isMidTurn(), RECEIPT_MS)))
      await member.until(() => isSettled() || !isMidTurn());
    // A moment's work of the client's own can look like the turn that Enter should have begun.
    if (!isSettled() && typed?.isInBox && (await this.#submitAgain(message, typed))) return this.#awaitReceipt(message);
    this.parts.mailbox.advance(message, 'uncertain', `it was submitted, but ${member.name} did not confirm it`);
    this.wake();
    member.emit('activity');
  }
}
