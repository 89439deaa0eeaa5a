import type { Message } from '../crew/mail/mailbox.ts';
import type { MessageQueue } from '../crew/mail/message-queue.ts';
import type { Member } from '../crew/member.ts';
import type { Sighting } from '../protocol/crews.ts';
import { spelledOut } from '../protocol/diff.ts';
import { CrewError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { PERSON } from '../protocol/members.ts';
import { describeStatus } from '../protocol/messages.ts';
import { byUrgency, type Need } from '../protocol/snapshot.ts';
import { addressOf, type Peer } from '../protocol/stations.ts';
import { oneLine } from '../protocol/text.ts';
import { NOTIFY_NEED } from './away/notifier.ts';
import type { AttentionParts } from './parts.ts';

/** A message that only the person can unblock is theirs to know about after this long. */
const HELD_AFTER_MS = 60_000;
const LONG_LIMIT_MS = 15 * 60_000;
const HOLDS: Record<string, string> = {
  draft: 'a message waits until its input box is empty',
  unknown: 'a message waits, because its state is unknown',
};

const TASK_ASKS = {
  approval: 'approve?',
  answer: 'asks:',
  unblocking: 'blocked:',
  merge: 'merge?',
  proof: 'prove:',
  deploy: 'deploy:',
  verdict: 'review?',
  sync: 'pull request:',
  plan: 'settle its plan:',
};

type Answer = [label: string, act: () => unknown];
type Found = Omit<Need, 'since' | 'answers'> & { since?: number; yes?: Answer; no?: Answer };

/** Everything that waits on the person, worked out from the crew's state. */
export class Needs {
  /** When the list will change by the passing of time alone. */
  changesAt: number | undefined;
  /** By the time of day, for showing, and by a clock that never jumps. */
  #firstSeen = new Map<string, { time: number; tick: number }>();

  list(app: AttentionParts): Need[] {
    const now = { time: Date.now(), tick: performance.now() };
    const firstSeen = (id: string) => this.#firstSeen.get(id) ?? now;
    const found = [...findNeeds(app)].map(({ yes, no, ...need }) => ({
      ...need,
      ...((yes || no) && { answers: { yes: yes?.[0], no: no?.[0] } }),
      since: need.since ?? firstSeen(need.id).time,
    }));
    this.#firstSeen = new Map(found.map(({ id }) => [id, firstSeen(id)]));
    const dueIn = ({ id }: Need) => firstSeen(id).tick + HELD_AFTER_MS - now.tick;
    const isEarly = (need: Need) => need.kind === 'held' && dueIn(need) > 0;
    const early = found.filter(isEarly);
    this.changesAt = early.length > 0 ? now.time + Math.min(...early.map(dueIn)) : undefined;
    return found
      .filter((need) => !isEarly(need))
      .map((need) => ({ ...need, text: oneLine(need.text, 1000) }))
      .sort(byUrgency);
  }
}

export async function answerNeed(app: AttentionParts, id: string, isYes: boolean): Promise<void> {
  const need = [...findNeeds(app)].find((each) => each.id === id);
  if (!need) throw new CrewError('That has been answered already.', 'failed');
  await need[isYes ? 'yes' : 'no']?.[1]();
}

/** A crew's own needs and those of others, in one ranking. */
export function rankTogether(own: Need[], neighbours: Sighting[], peers: Peer[]): Need[] {
  const others: (Pick<Sighting, 'name' | 'stateDir' | 'needs'> & { isRemote?: boolean })[] = [
    ...neighbours,
    ...peers.map((peer) => ({ name: addressOf(peer), stateDir: addressOf(peer), needs: peer.needs, isRemote: true })),
  ];
  const theirs = others.flatMap(({ name, stateDir, isRemote, needs }) =>
    // Under another id and with no member or task, nothing in this crew can take it for its own.
    needs.map(({ id, member, task, run: _, answers: __, ...need }) => ({
      ...need,
      id: `${stateDir} ${id}`,
      elsewhere: { crew: name, stateDir, isRemote, id, member, task },
    })),
  );
  return [...own, ...theirs].sort(byUrgency);
}

/** In a command, a line break or a character that takes no room can change what is done. So each is spelled out. */
export function wholeNeed({ requests, mail }: AttentionParts, id: string): string | undefined {
  const request = requests.all.find((known) => known.id === id);
  const message = mail.mailbox.find(id);
  if (request) return spelledOut(`asks to ${request.what} ${request.details?.replace(/^\{\}$/, '') ?? ''}`.trimEnd());
  return message?.to === PERSON.name ? [`says: ${message.text}`, ...(message.files ?? [])].join(' ') : undefined;
}

function* findNeeds({
  members,
  mail,
  requests,
  mission,
  settings,
  tasks,
  runner,
  taskWork,
  runs,
  notifier,
  stations,
  uncaught,
}: AttentionParts): Generator<Found> {
  for (const member of members.all) {
    const [next] = mail.mailbox.openFor(member.name);
    yield* memberNeeds(member, next, mail);
  }
  for (const { id, actor, what, details, since } of requests.all) {
    yield {
      id,
      kind: 'request',
      subject: actor.name,
      text: `asks to ${what}`,
      details: details && details !== '{}' ? oneLine(details, 2000) : undefined,
      since,
      yes: ['approve', () => requests.answer(id, true)],
      no: ['refuse', () => requests.answer(id, false)],
    };
  }
  for (const { id, title, note, waitsFor } of tasks.infos) {
    if (waitsFor)
      yield {
        id: `task ${id} ${waitsFor}`,
        kind: 'task',
        subject: id,
        task: id,
        lead: TASK_ASKS[waitsFor],
        text: `${TASK_ASKS[waitsFor]} ${title}`,
        details: note,
      };
  }
  for (const { id, request, halt, ended, isSeen, visit } of runs.all) {
    const about = { kind: 'task', subject: id, run: id } as const;
    if (halt)
      yield { ...about, id: `halt ${id} ${visit}`, lead: 'halted:', text: `halted: ${halt.reason}`, details: request };
    else if (ended && !isSeen)
      yield { ...about, id: `report ${id}`, lead: 'report:', text: `report: ${request}`, details: ended };
  }
  for (const [task, text] of taskWork.faults)
    yield { id: `stalled ${task}`, kind: 'task', subject: task, task, lead: 'stalled:', text: `stalled: ${text}` };
  for (const text of tasks.faults) yield { id: `task file ${text}`, kind: 'file', subject: 'tasks', text };
  for (const [pair, since] of mail.loops.paused) {
    const text = `answered each other over ${LIMITS.loopReplies} times in ${LIMITS.loopMinutes} minutes; their mail is paused`;
    yield {
      id: `loop ${pair}`,
      kind: 'loop',
      subject: pair,
      text,
      since,
      yes: ['let them go on', () => mail.loops.resume(pair)],
    };
  }
  const stopped = members.stopped.length > 0 ? members.stopped.map(({ name }) => name) : runner.paused;
  if (stopped.length > 0)
    yield { id: 'stopped', kind: 'stopped', subject: 'stopped', text: `${stopped.join(', ')} can be resumed` };
  mail.restoreUnreadFiles();
  for (const message of mail.mailbox.all.filter(({ isFlagged }) => isFlagged)) {
    const { id, from, to, text, files = [] } = message;
    const no = dismissal(() => mail.mailbox.flag(message, false));
    if (to === PERSON.name) {
      yield { id, kind: 'mail', subject: from, text: `says: ${text}`, details: files.join(' '), no };
      continue;
    }
    const what = `message ${describeStatus(message)}. It said: ${text}`;
    yield { id, kind: 'undelivered', subject: to, member: members.find(to)?.name, text: what, no };
  }
  if (mission.state.kind === 'invalid') {
    yield {
      id: 'mission',
      kind: 'file',
      subject: 'mission',
      text: `invalid: ${mission.state.error} (${mission.state.path})`,
    };
  }
  if (settings.error) yield { id: 'settings', kind: 'file', subject: 'settings', text: settings.error };
  if (stations.fault) yield { id: 'stations', kind: 'file', subject: 'stations', text: stations.fault };
  if (stations.link?.dropped)
    yield {
      id: 'dropped mail',
      kind: 'file',
      subject: 'stations',
      text: stations.link.dropped,
      no: dismissal(() => stations.dismissDropped()),
    };
  if (notifier.fault)
    yield {
      id: NOTIFY_NEED,
      kind: 'file',
      subject: 'notify',
      text: notifier.fault,
      no: dismissal(() => notifier.dismiss()),
    };
  if (uncaught.text)
    yield {
      id: 'server fault',
      kind: 'file',
      subject: 'server',
      text: uncaught.text,
      no: dismissal(() => uncaught.dismiss()),
    };
}

function* memberNeeds(member: Member, next: Message | undefined, mail: MessageQueue): Generator<Found> {
  const { name, state, detail, since, outcome, resetsAt } = member.info;
  const { task } = member.entry;
  const about = { subject: name, member: name };
  const isAsking = member.pane.guard.isDialogOpen();
  if (isAsking)
    yield {
      ...about,
      id: `question ${name} ${member.turns}`,
      kind: 'question',
      text: detail ?? 'has a question',
      since,
    };
  if (member.hasCrashed && !member.isSeen)
    yield { ...about, id: `crash ${name}`, kind: 'crash', text: `ended: ${detail}`, since };
  if (outcome === 'failed')
    yield {
      ...about,
      id: `failure ${name}`,
      kind: 'crash',
      text: `its turn failed${detail ? `: ${detail}` : ''}`,
      since,
    };
  // A short wait is not worth a word. In a long one, another client could take over.
  if (state === 'limited' && !isAsking && task && (resetsAt ?? 0) - since > LONG_LIMIT_MS)
    yield {
      subject: name,
      task,
      id: `limit ${name}`,
      kind: 'task',
      text: `is limited ${detail}; another client could take over`,
      since,
    };
  const hold = next?.status === 'queued' && HOLDS[next.reason ?? ''];
  // The person vouches for an input box that crew cannot read.
  const vouch = () => {
    member.pane.guard.hasDraft = false;
    mail.deliveryTo(member).wake();
  };
  if (hold) yield { ...about, id: `held ${next.id}`, kind: 'held', text: hold, yes: ['its box is empty', vouch] };
}

const dismissal = (act: () => void): Answer => ['dismiss', act];
