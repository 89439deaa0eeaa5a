// Takes this crew's packets from its station's stream. Each is in the journal before it is acknowledged.
import { rmSync } from 'node:fs';
import { AckPolicy, type JsMsg } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import { codeOf, messageOf } from '../../../protocol/errors.ts';
import { LIMITS } from '../../../protocol/limits.ts';
import { PERSON } from '../../../protocol/members.ts';
import { isFinal } from '../../../protocol/messages.ts';
import { STATION_NAME } from '../../../protocol/stations.ts';
import { safeLabel, safeText } from '../../mail/envelope.ts';
import type { Mailbox, Message } from '../../mail/mailbox.ts';
import { isRoleVerb } from '../../roles/verbs.ts';
import { peerKey } from '../names.ts';
import { ignoreMissing, Refused } from './connect.ts';
import { objectName, saveFiles } from './files.ts';
import { crewToken, mailStream, mailSubject } from './layout.ts';
import type { Session } from './link.ts';
import { type Outbox, receiptOf } from './outbox.ts';
import { decode, type LetterPacket, packetSchema, type Receipt } from './packets.ts';

/** A packet that is offered again during a long download is only a duplicate. */
const ACK_WAIT_MS = 30_000;

export class Receiver {
  constructor(
    private readonly session: Session,
    private readonly outbox: Outbox,
  ) {}

  /** Ends with the connection. `onDropped` gets the station that sent something malformed. */
  async run(onDropped: (station: string) => void): Promise<void> {
    const { hub, membership } = this.session;
    const { manager } = hub;
    const stream = mailStream(membership.station);
    const name = crewToken(membership.crew);
    // The stream keeps whatever is unacknowledged, and a new consumer offers it at once.
    await manager.consumers.delete(stream, name).catch(ignoreMissing);
    const info = await manager.consumers.add(stream, {
      durable_name: name,
      filter_subject: mailSubject(membership, '*'),
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ACK_WAIT_MS),
      max_ack_pending: 1,
    });
    const consumer = manager.jetstream().consumers.getConsumerFromInfo(info);
    for await (const packet of await consumer.consume({ abort_on_missing_resource: true })) {
      if (hub.connection.isClosed()) return;
      const station = packet.subject.split('.').at(-1)!;
      if (!(await this.#take(station, packet))) onDropped(station);
      packet.ack();
    }
  }

  async #take(station: string, { subject, data }: JsMsg): Promise<boolean> {
    const isOurs = STATION_NAME.test(station) && subject === mailSubject(this.session.membership, station);
    const packet = isOurs && decode(packetSchema, data);
    if (!packet) return false;
    const key = peerKey({ station, crew: packet.crew });
    if (packet.kind === 'letter' && hasTooManyCrews(this.session.mail.mailbox, station, key)) return false;
    try {
      if (packet.kind === 'letter') await this.#takeLetter(station, key, packet);
      else if (packet.kind === 'receipts') await this.#takeReceipts(key, packet.receipts);
      else this.#answerAgain(key, packet.ids, true);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).syscall === undefined || this.session.hub.connection.isClosed()) throw error;
      throw new Refused(
        `Mail from other stations cannot be stored (${codeOf(error)}), and waits on the NATS server. Check the disk of ${this.session.project.stateDir}.`,
      );
    }
    return true;
  }

  /** The letter bypasses the rules of roles, by which even a NOTICE would give its recipient a role. */
  async #takeLetter(station: string, key: string, letter: LetterPacket): Promise<void> {
    const { project, store, mail, members, hub } = this.session;
    const { id, seq } = letter;
    if (seq <= mail.mailbox.lastSeq('in', key)) return this.#answerAgain(key, [id]);
    const text = safeText(letter.text);
    const to = letter.to === PERSON.name ? letter.to : members.roster.find(letter.to)?.name;
    let refusal = to ? quotaRefusal(mail.mailbox, station, to) : members.describeUnknown(letter.to);
    if (isRoleVerb(text)) refusal = "a role's verb stays within one crew";
    let files: string[] | undefined;
    try {
      if (!refusal && letter.files.length > 0) files = await saveFiles(project, store, station, letter);
    } catch (error) {
      // When it is the connection that failed, this throws, and the letter comes again.
      await hub.connection.flush();
      refusal = `a file could not be attached: ${codeOf(error) ?? messageOf(error)}`;
    }
    const from = `${station}:${letter.crew}:${letter.from}`;
    const remote = { way: 'in', crew: key, seq, id } as const;
    try {
      if (hub.connection.isClosed()) return;
      mail.send([{ from, label: safeLabel(letter.label), to: to ?? letter.to, text, files, refusal, remote }]);
      files = undefined;
    } finally {
      // A letter that is not in the journal comes again, with its files.
      for (const path of files ?? []) rmSync(path, { force: true });
    }
  }

  /** Repeats receipts. A crew that inquires knows that its letters arrived, and needs only the final statuses. */
  #answerAgain(key: string, ids: string[], isInquiry = false): void {
    const received = this.session.mail.mailbox.all.filter(({ remote }) => remote?.way === 'in' && remote.crew === key);
    const byId = new Map(received.map((message) => [message.remote!.id, message]));
    for (const id of ids) {
      const known = byId.get(id);
      if (!known) this.outbox.answer(key, { id, status: 'uncertain', reason: 'it is no longer on record' });
      else if (!isInquiry || isFinal(known)) this.outbox.answer(key, receiptOf(known), known);
    }
  }

  /** A crew can answer only for what was sent to it. */
  async #takeReceipts(key: string, receipts: Receipt[]): Promise<void> {
    const { mail, store, membership } = this.session;
    const { mailbox } = mail;
    for (const { id, status, reason } of receipts) {
      const message = mailbox.find(id);
      if (message?.remote?.way !== 'out' || message.remote.crew !== key) continue;
      // The reason goes into a notice from crew, so it is quoted and cannot pass for crew's own words.
      const quoted = reason && `${key} says "${reason.replaceAll('"', "'")}"`;
      // A crew that has archived a message since no longer knows how it ended.
      if (isFinal(message) && status === 'uncertain') continue;
      if (status === 'cancelled') mailbox.advance(message, 'failed', 'it was cancelled there');
      else if (status !== 'queued' && status !== 'submitting') mailbox.advance(message, status, quoted);
      else if (!message.receipt) mailbox.noteReceipts([[message, 'queued']]);
      // A failed delete is ignored, since a leftover file only takes up room.
      for (const index of message.files?.keys() ?? [])
        await store.delete(objectName(membership.station, id, index)).catch(() => {});
    }
  }
}

/** Why this station can send no more to this recipient for now. The mail that waits is kept in memory. */
function quotaRefusal(mailbox: Mailbox, station: string, to: string): string | undefined {
  const waiting = mailFrom(mailbox, station).filter((message) => message.isFlagged || !isFinal(message));
  const isFull =
    to === PERSON.name
      ? waiting.filter((message) => message.to === to).length >= LIMITS.remoteWaitingForPerson
      : waiting.length >= LIMITS.remoteWaiting ||
        waiting.reduce((sum, { text }) => sum + text.length, 0) >= LIMITS.remoteWaitingBytes;
  return isFull ? `too much mail from ${station} is waiting` : undefined;
}

/** The last message of each of a station's crews is kept in memory, so their number is limited. */
function hasTooManyCrews(mailbox: Mailbox, station: string, key: string): boolean {
  if (mailbox.lastRemote('in', key)) return false;
  return new Set(mailFrom(mailbox, station).map(({ remote }) => remote!.crew)).size >= LIMITS.remoteCrews;
}

function mailFrom(mailbox: Mailbox, station: string): Message[] {
  const prefix = `${station}:`;
  return mailbox.all.filter(({ remote }) => remote?.way === 'in' && remote.crew.startsWith(prefix));
}
