import { resolve } from 'node:path';
import { ask, Unanswered } from '../../project/ask-server.ts';
import type { ArgsOf } from '../../protocol/command.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { formatBytes, LIMITS, timeoutMs } from '../../protocol/limits.ts';
import { type Actor, RUNNER } from '../../protocol/members.ts';
import { type Deliveries, type Delivery, deliveryOf, hasGoneWrong } from '../../protocol/messages.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Attempt } from '../../protocol/wire.ts';
import type { CrewParts } from '../call.ts';
import { VerbRules } from '../roles/verb-rules.ts';
import { parseVerb } from '../roles/verbs.ts';
import { peerKey } from '../stations/names.ts';
import { type Destination, resolveAddresses } from './addresses.ts';
import { checkAttachment, checkRemoteAttachments, saveAttachments } from './attachments.ts';
import { saveToBoard } from './board.ts';
import type { letterParams } from './commands/shared.ts';
import { safeLabel, safeText } from './envelope.ts';
import type { Message } from './mailbox.ts';
import { inPlaceOfPatch } from './patches.ts';
import { recipientsOf } from './targets.ts';

export interface Sending {
  sender: Actor;
  cwd: string;
  signal: AbortSignal;
  attempt?: Attempt;
}

type MessageArgs = Omit<ArgsOf<typeof letterParams>, 'target'>;

/** Gets a message to each crew that its target names. A failure in one crew does not stop the others. */
export class MessageRouter {
  readonly #verbRules: VerbRules;

  constructor(private readonly parts: CrewParts) {
    this.#verbRules = new VerbRules(parts.project, parts.members, parts.mail.mailbox, parts.roles);
    parts.mail.on('noticeForOtherCrew', (about, text) => this.#tellSender(about, text));
  }

  async send({ target, ...given }: ArgsOf<typeof letterParams>, sending: Sending): Promise<Delivery[]> {
    const { project, crews, members, stations } = this.parts;
    // A server that this command has started does not know the other stations yet.
    if (stations.link && /:.*:|all-stations/i.test(target)) await stations.link.ready;
    const { destinations, remote, unknown } = resolveAddresses(target, project, crews, stations.link);
    const letter = { ...given, message: checkText(given), file: given.file?.map((path) => resolve(sending.cwd, path)) };
    letter.file?.forEach(checkAttachment);
    if (remote.length > 0) checkRemoteAttachments(letter.file ?? []);
    const home = destinations.find(({ crew }) => crew.stateDir === project.stateDir);
    const otherCrews = destinations.filter((destination) => destination !== home);
    const recipients = home ? recipientsOf(home.names, sending.sender, members) : [];
    const isLeaving = otherCrews.length + remote.length > 0;
    const verb = parseVerb(letter.message);
    if (verb && verb.rule.from !== 'anyone' && isLeaving)
      throw new CrewError(`${verb.name} stays within one crew. Send ASK, NOTICE or a plain message.`, 'failed');
    // When no recipient exists, the command itself is wrong, so throw instead of reporting failed deliveries.
    if (!isLeaving && recipients.every(({ refusal, isExternal }) => refusal && !isExternal)) {
      if (unknown[0]) throw unknown[0].error;
      if (recipients[0]) throw new CrewError(recipients[0].refusal!);
    }
    // Check the verb first, so that a refusal here sends nothing to other crews either.
    const reachable = recipients.flatMap(({ name, refusal }) => (refusal ? [] : name));
    const isSent = this.parts.mail.mailbox.handledBy(sending.attempt, 'sentBy').length > 0;
    if (reachable.length > 0 && !isSent) this.#verbRules.review(sending.sender, reachable, letter.message);

    const patchNotice = inPlaceOfPatch(given.message ?? '', letter.message);
    if (patchNotice) {
      letter.file = [saveToBoard(project, given.message!, 'patch'), ...(letter.file ?? [])];
      letter.message = patchNotice;
    }

    const results = await Promise.all([
      home ? this.deliver(home.names, letter, sending) : [],
      ...otherCrews.map((to) => this.#forward(to, letter, sending)),
      remote.length > 0 ? this.#sendToStations(remote, letter, sending) : [],
    ]);
    const deliveries = [...results.flat(), ...unknown.map(({ to, error }) => failedDelivery(to, error))];
    if (deliveries.length === 0)
      throw new CrewError(
        `Nobody in ${oneLine(target, 60)} can take a message: none is running, or they are all shells.`,
        'failed',
      );
    return deliveries;
  }

  /** Sends to members of this crew. The attachments are saved before any message is queued. */
  async deliver(names: string[], letter: MessageArgs, { sender, signal, attempt }: Sending): Promise<Delivery[]> {
    const { project, members, mail } = this.parts;
    const { message = '', file = [], from, now } = letter;
    const sentEarlier = () => mail.mailbox.handledBy(attempt, 'sentBy').filter(({ remote }) => !remote);
    const findKnown = () => recipientsOf(names, sender, members).flatMap(({ name, refusal }) => (refusal ? [] : name));
    let files: string[] | undefined;
    try {
      if (file.length > 0 && findKnown().length > 0 && sentEarlier().length === 0)
        files = await saveAttachments(project, file);
    } catch (error) {
      return recipientsOf(names, sender, members).map(({ name }) => failedDelivery(name, error));
    }

    if (now) await Promise.all(findKnown().map((name) => members.find(name)?.pane.look()));
    const earlier = sentEarlier();
    if (earlier.length > 0) return this.#report(earlier, letter, signal);
    const known = findKnown();
    const decision = known.length > 0 ? this.#verbRules.review(sender, known, message) : undefined;
    const label = safeLabel(from);
    const letters = recipientsOf(names, sender, members).map(({ name: to, refusal }) => {
      return {
        from: sender.name,
        label,
        to,
        files,
        refusal,
        sentBy: attempt?.callId,
        ...(refusal ? { text: message } : decision!.letterFor(to)),
      };
    });
    const sent = mail.send(letters, now);
    decision?.commit(sent.filter((each) => !hasGoneWrong(each)).map(({ to }) => to));
    return this.#report(sent, letter, signal);
  }

  /** The files wait on this crew's own mail-board, since the originals may change before a station is reached. */
  async #sendToStations(
    addresses: string[],
    letter: MessageArgs,
    { sender, signal, attempt }: Sending,
  ): Promise<Delivery[]> {
    const { project, mail, stations } = this.parts;
    const { message: text = '', file = [], from, now } = letter;
    const earlier = mail.mailbox.handledBy(attempt, 'sentBy').filter(({ remote }) => remote);
    if (earlier.length > 0) return this.#report(earlier, letter, signal);
    try {
      if (now) throw new Error('--now does not work for a member on another station');
      const files = file.length > 0 ? await saveAttachments(project, file) : undefined;
      const listed = stations.peers.map(peerKey);
      const content = { from: sender.name, label: safeLabel(from), text, files, sentBy: attempt?.callId };
      const sent = mail.outgoing.send(content, addresses, listed);
      return this.#report(sent, letter, signal);
    } catch (error) {
      return addresses.map((to) => failedDelivery(to, error));
    }
  }

  /** Once its sender in another crew has been told, a message that went wrong no longer needs the person. */
  async #tellSender(about: Message, message: string): Promise<void> {
    const { project, mail } = this.parts;
    const sending = { sender: RUNNER, cwd: project.root, signal: new AbortController().signal };
    const sent = await this.send({ target: about.from, message }, sending).catch(() => undefined);
    mail.mailbox.flag(about, !sent || sent.some(hasGoneWrong));
  }

  async #report(sent: Message[], { wait, timeout }: MessageArgs, signal: AbortSignal): Promise<Delivery[]> {
    if (wait || timeout !== undefined) await this.parts.mail.settled(sent, signal, timeoutMs(timeout));
    else await this.parts.mail.decided(sent);
    return sent.map(deliveryOf);
  }

  async #forward(
    { crew, names, isBroadcast }: Destination,
    letter: MessageArgs,
    { sender, signal, attempt }: Sending,
  ): Promise<Delivery[]> {
    const { project, mail } = this.parts;
    const address = (name: string) => `${crew.name}:${name}`;
    const senderName = sender.kind === 'person' || sender === RUNNER ? sender.name : `${project.name}:${sender.name}`;
    try {
      const args = { ...letter, target: names.join(','), sender: senderName };
      const options = { mayStart: !isBroadcast, isRepeatable: true, signal };
      const answer = await ask<Deliveries>(crew, { op: 'deliver', args, attempt }, options);
      const deliveries = answer?.result.deliveries.map((each) => ({ ...each, to: address(each.to) })) ?? [];
      if (deliveries.length === 0 && !isBroadcast) throw new Error('no member there can take a message');
      if (sender.kind === 'member') for (const { to } of deliveries) mail.loops.note(sender.name, to);
      return deliveries;
    } catch (error) {
      const status = error instanceof Unanswered ? 'uncertain' : 'failed';
      return names.map((name) => ({ ...failedDelivery(address(name), error), status }));
    }
  }
}

/** The text as it will be delivered. */
export function checkText({ message = '', file = [] }: Pick<MessageArgs, 'message' | 'file'>): string {
  if (Buffer.byteLength(message) > LIMITS.messageBytes) {
    throw new CrewError(`A message is limited to ${formatBytes(LIMITS.messageBytes)}. Attach a file instead.`);
  }
  const text = safeText(message);
  if (!text && file.length === 0)
    throw new CrewError('The message is empty. Give its text, or - to read it from standard input.');
  return text;
}

/** A destination that failed before any message existed, which is why it has no id. */
export function failedDelivery(to: string, error: unknown): Delivery {
  return { id: '', to, status: 'failed', reason: messageOf(error) };
}
