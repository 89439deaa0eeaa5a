import { messageOf } from '../../protocol/errors.ts';
import { AWAITING_RECEIPT } from '../../protocol/messages.ts';
import type { Member } from '../member.ts';
import { envelope } from './envelope.ts';
import type { Mailbox, Message } from './mailbox.ts';
import { holdOn, refusalOf } from './readiness.ts';
import { typeInto } from './typist.ts';

const RECEIPT_MS = 15_000;
/** A client reports the turn that a message began a little after the receipt. */
const TURN_MS = 1000;
/** A client redraws after a reset, and drops what is typed meanwhile. */
const RESET_MS = 500;
const RETRY_AFTER_FAULT_MS = 5000;
/** Without bracketed paste, a terminal takes only one short line at a time. */
const MAX_PLAIN_LINE_BYTES = 800;
/** Claude Code redraws its box for each paste: 250 take a quarter of a second, and 2500 take five. */
const MAX_PASTES = 500;

export interface Route {
  mailbox: Mailbox;
  isMuted(): boolean;
  toBoard(text: string): string;
}

/** Brings one member its messages, one at a time and in order. */
export class Courier {
  readonly #member: Member;
  readonly #route: Route;
  #isBusy = false;
  #timer: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;
  #lastReason: string | undefined;

  constructor(member: Member, route: Route) {
    this.#member = member;
    this.#route = route;
    member.on('activity', () => {
      // Activity is reported from inside the emulator's parser, where the screen may be half drawn.
      if (!this.#isBusy && !this.#immediate && this.#queue.size > 0)
        this.#immediate = setImmediate(() => this.wake(false));
    });
  }

  get isBusy(): boolean {
    return this.#isBusy;
  }

  /** Why a new message could not be typed at once. */
  get obstacle(): string | undefined {
    const hold = this.#route.isMuted() ? 'muted' : holdOn(this.#member)?.reason;
    return this.#isBusy ? 'another message is being delivered' : hold;
  }

  /** Begins the next delivery if it can, and otherwise records why not. */
  wake(hasNewMail = true): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#immediate);
    this.#immediate = undefined;
    const member = this.#member;
    const [next] = this.#queue;
    if (!next || member.isGone) return;
    try {
      const refusal = refusalOf(member);
      const hold = this.#route.isMuted() ? { reason: 'muted' } : this.#isBusy ? { reason: 'working' } : holdOn(member);
      if (refusal) for (const message of [...this.#queue]) this.#route.mailbox.advance(message, 'failed', refusal);
      else if (hold) this.#hold(hold.reason, hasNewMail, hold.retryMs);
      else this.#begin(next);
    } catch (error) {
      this.#hold(`cannot be recorded (${messageOf(error)})`, true, RETRY_AFTER_FAULT_MS);
    }
  }

  get #queue(): ReadonlySet<Message> {
    return this.#route.mailbox.openFor(this.#member.name);
  }

  #hold(reason: string, hasNewMail: boolean, retryMs?: number): void {
    if (retryMs !== undefined) this.#timer = setTimeout(() => this.wake(), retryMs + 1).unref();
    if (reason === this.#lastReason && !hasNewMail) return;
    this.#lastReason = reason;
    for (const message of this.#queue) this.#route.mailbox.explain(message, reason);
  }

  #begin(message: Message): void {
    const { mailbox, toBoard } = this.#route;
    const body = canType(this.#member, message.text) ? message.text : toBoard(message.text);
    if (!mailbox.advance(message, 'submitting')) {
      // Its last status could not be written down, so it must not be typed again.
      mailbox.advance(message, 'uncertain', 'its delivery could not be recorded');
      this.wake();
      return;
    }
    this.#isBusy = true;
    this.#hold('working', true);
    this.#deliver(message, envelope(message, body))
      .catch((error) => console.error(error))
      .finally(() => {
        this.#isBusy = false;
        this.wake();
        this.#member.emit('activity');
      });
  }

  async #deliver(message: Message, text: string): Promise<void> {
    const member = this.#member;
    const { mailbox } = this.#route;
    const { turns, adapter } = member;
    const isReceived = () => message.status === 'accepted';
    const submitKey = (!message.isCommand && adapter.submitKey) || 'enter';
    const doubt = await typeInto(member, { text, submitKey, isReceived });
    if (doubt) {
      mailbox.advance(message, 'uncertain', doubt);
    } else if (adapter.kind !== 'agent' || message.isCommand) {
      mailbox.advance(message, 'submitted');
      if (message.isCommand) await member.until(() => false, RESET_MS);
    } else {
      mailbox.advance(message, 'submitted', AWAITING_RECEIPT);
      await member.until(() => isReceived() || member.state === 'exited', RECEIPT_MS);
      mailbox.advance(message, 'uncertain', `it was submitted, but ${member.name} did not confirm it`);
      await member.until(() => member.turns !== turns, TURN_MS);
    }
  }
}

function canType({ pane, adapter }: Member, text: string): boolean {
  if (pane.modes.bracketedPasteMode) return (adapter.splitPaste?.(text).length ?? 1) <= MAX_PASTES;
  return !text.includes('\n') && Buffer.byteLength(text) <= MAX_PLAIN_LINE_BYTES;
}
