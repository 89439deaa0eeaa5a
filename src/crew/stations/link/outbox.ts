// Sends this crew's letters, receipts and inquiries to other stations.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../protocol/errors.ts';
import { isFinal } from '../../../protocol/messages.ts';
import { oneLine } from '../../../protocol/text.ts';
import type { Message } from '../../mail/mailbox.ts';
import { BadFile, objectName, upload } from './files.ts';
import { mailSubject, placeOf } from './layout.ts';
import type { Session } from './link.ts';
import { type FileNote, type Packet, packetSchema, RECEIPTS_PER_PACKET, type Receipt } from './packets.ts';

const RETRY_MS = 5000;

/** What waits for one crew. */
interface PeerQueue {
  letters: Set<Message>;
  /** The ids of letters whose status is to be asked for. */
  inquiries: Set<string>;
  /** By the sender's id. There is no message when it has been archived. */
  receipts: Map<string, { receipt: Receipt; message?: Message }>;
}

/**
 * Publishes what the journal holds for other stations, one packet at a time for each crew. Each connection begins again
 * with every letter that has no receipt, and asks after the others, so the NATS server may even lose what it had taken.
 */
export class Outbox implements Disposable {
  readonly #queues = new Map<string, PeerQueue>();
  #isOpen = true;

  /** `unknown` gives the reason when there is no such crew. */
  constructor(
    private readonly session: Session,
    private readonly unknown: (key: string) => string | undefined,
    private readonly onTaken: (message: Message) => void,
  ) {
    const { mailbox } = session.mail;
    mailbox.on('added', this.#note).on('advanced', this.#note);
    mailbox.all.forEach(this.#note);
    this.inquire();
  }

  /** Asks one crew, or all, for the status of letters that it has taken. A letter or its receipt may be lost. */
  inquire(key?: string): void {
    for (const { id, remote, status, receipt } of this.session.mail.mailbox.all)
      if (remote?.way === 'out' && remote.crew === (key ?? remote.crew) && status === 'queued' && receipt)
        this.#queueFor(remote.crew).inquiries.add(id);
  }

  answer(key: string, receipt: Receipt, message?: Message): void {
    this.#queueFor(key).receipts.set(receipt.id, { receipt, message });
  }

  [Symbol.dispose](): void {
    this.#isOpen = false;
    this.session.mail.mailbox.off('added', this.#note).off('advanced', this.#note);
  }

  readonly #note = (message: Message): void => {
    const { remote, status, receipt } = message;
    if (remote?.way === 'out' && status === 'queued' && !receipt) this.#queueFor(remote.crew).letters.add(message);
    if (remote?.way === 'in' && receipt !== receiptOf(message).status)
      this.answer(remote.crew, receiptOf(message), message);
  };

  #queueFor(key: string): PeerQueue {
    const known = this.#queues.get(key);
    if (known) return known;
    const queue: PeerQueue = { letters: new Set(), inquiries: new Set(), receipts: new Map() };
    this.#queues.set(key, queue);
    queueMicrotask(() => this.#drain(key, queue));
    return queue;
  }

  async #drain(key: string, { letters, inquiries, receipts }: PeerQueue): Promise<void> {
    while (this.#isOpen && letters.size + inquiries.size + receipts.size > 0) {
      const [letter] = letters;
      try {
        if (receipts.size > 0) await this.#sendReceipts(key, receipts);
        if (inquiries.size > 0) await this.#sendInquiry(key, inquiries);
        if (!letter) continue;
        await this.#sendLetter(key, letter);
        letters.delete(letter);
        this.onTaken(letter);
      } catch (error) {
        const reason = `not taken by the NATS server (${oneLine(messageOf(error), 100)})`;
        if (letter && this.#isOpen && !this.session.hub.connection.isClosed())
          this.session.mail.mailbox.explain(letter, reason);
        await sleep(RETRY_MS, undefined, { ref: false });
      }
    }
    this.#queues.delete(key);
  }

  async #sendReceipts(key: string, waiting: PeerQueue['receipts']): Promise<void> {
    const { membership, mail } = this.session;
    const batch = [...waiting.values()].slice(0, RECEIPTS_PER_PACKET);
    const receipts = batch.map(({ receipt }) => receipt);
    await this.#publish(key, { version: 1, kind: 'receipts', crew: membership.crew, receipts });
    mail.mailbox.noteReceipts(batch.flatMap(({ message, receipt }) => (message ? [[message, receipt.status]] : [])));
    for (const sent of batch) if (waiting.get(sent.receipt.id) === sent) waiting.delete(sent.receipt.id);
  }

  async #sendInquiry(key: string, waiting: PeerQueue['inquiries']): Promise<void> {
    const ids = [...waiting].slice(0, RECEIPTS_PER_PACKET);
    await this.#publish(key, { version: 1, kind: 'inquiry', crew: this.session.membership.crew, ids });
    for (const id of ids) waiting.delete(id);
  }

  async #sendLetter(key: string, message: Message): Promise<void> {
    const { store, membership, mail } = this.session;
    const { station, crew, secret } = membership;
    const { id, from, label, text, remote } = message;
    const isDue = () => this.#isOpen && message.status === 'queued' && !message.receipt;
    if (!isDue()) return;
    const unknown = !remote!.wasListed && this.unknown(key);
    if (unknown) return mail.outgoing.giveUp(message, unknown);
    const files: FileNote[] = [];
    try {
      // An upload takes time, in which the board may be erased.
      for (const index of message.files?.keys() ?? []) {
        const path = mail.withFiles(message)?.files?.[index];
        if (!path) return;
        files.push(await upload(store, objectName(station, id, index), path, secret));
      }
    } catch (error) {
      if (error instanceof BadFile) return mail.outgoing.giveUp(message, error.message);
      throw error;
    }
    const to = message.to.split(':').at(-1)!;
    const letter: Packet = { version: 1, kind: 'letter', crew, id, seq: remote!.seq, from, label, to, text, files };
    // The other side would drop it, and no receipt would ever come.
    if (!packetSchema.safeParse(letter).success)
      return mail.outgoing.giveUp(message, 'a name or a file in it cannot be sent');
    if (!isDue()) return;
    mail.outgoing.unsent.delete(message);
    await this.#publish(key, letter, `${station} ${id}`);
  }

  async #publish(key: string, packet: Packet, msgID?: string): Promise<void> {
    const { hub, membership } = this.session;
    const subject = mailSubject(placeOf(key), membership.station);
    await hub.manager.jetstream().publish(subject, JSON.stringify(packet), { msgID });
  }
}

/** The sender hears that the message is here, and later how it ended. */
export function receiptOf(message: Message): Receipt {
  const { status, reason } = isFinal(message) ? message : { status: 'queued' as const, reason: null };
  return { id: message.remote?.id ?? message.id, status, reason };
}
