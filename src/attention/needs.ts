import { awaitsGoOn, settleCutOff } from '../crew/cut-off.ts';
import type { Member } from '../crew/member.ts';
import type { CrewState } from '../protocol/crews.ts';
import { spelledOut } from '../protocol/diff.ts';
import { CrewError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { PERSON } from '../protocol/members.ts';
import { describeStatus } from '../protocol/messages.ts';
import { byUrgency, type Need } from '../protocol/snapshot.ts';
import { addressOf, type Peer } from '../protocol/stations.ts';
import { oneLine } from '../protocol/text.ts';
import { NOTIFY_NEED } from './away/notifier.ts';
import type { Answer, Found } from './found.ts';
import type { AttentionParts } from './parts.ts';
import { stalls } from './stalls.ts';

/** The person hears of a usage limit only if it lasts longer than this, when changing the client is worth it. */
const LONG_LIMIT_MS = 15 * 60_000;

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

/** Everything that waits on the person, worked out from the crew's state. */
export class Needs {
  /** When the list will change by the passing of time alone. */
  changesAt: number | undefined;
  /** When each need was first seen: `time` is for showing, and `tick` is by a clock that never jumps. */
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
    const dueIn = ({ id, dueInMs }: Found) => dueInMs?.(now.tick - firstSeen(id).tick) ?? 0;
    const isEarly = (need: Found) => dueIn(need) > 0;
    const early = found.filter(isEarly);
    this.changesAt = early.length > 0 ? now.time + Math.min(...early.map(dueIn)) : undefined;
    return found
      .filter((need) => !isEarly(need))
      .map(({ dueInMs: _, ...need }) => ({ ...need, text: oneLine(need.text, 1000) }))
      .sort(byUrgency);
  }
}

export async function answerNeed(app: AttentionParts, id: string, isYes: boolean): Promise<void> {
  const need = [...findNeeds(app)].find((each) => each.id === id);
  if (!need) throw new CrewError('That has been answered already.', 'failed');
  await need[isYes ? 'yes' : 'no']?.[1]();
}

/** Ranks this crew's needs together with the needs of other crews. */
export function rankTogether(own: Need[], neighbours: CrewState[], peers: Peer[]): Need[] {
  const others: (Pick<CrewState, 'name' | 'stateDir' | 'needs'> & { isRemote?: boolean })[] = [
    ...neighbours,
    ...peers.map((peer) => ({ name: addressOf(peer), stateDir: addressOf(peer), needs: peer.needs, isRemote: true })),
  ];
  const theirs = others.flatMap(({ name, stateDir, isRemote, needs }) =>
    // Another crew's need gets a new id and no member or task, so that this crew cannot mistake it for its own.
    needs.map(({ id, member, task, run: _, answers: __, ...need }) => ({
      ...need,
      id: `${stateDir} ${id}`,
      elsewhere: { crew: name, stateDir, isRemote, id, member, task },
    })),
  );
  return [...own, ...theirs].sort(byUrgency);
}

/** A need's full text. Line breaks and invisible characters are spelled out, since they can change a command. */
export function fullTextOfNeed({ requests, mail }: AttentionParts, id: string): string | undefined {
  const request = requests.all.find((known) => known.id === id);
  const message = mail.mailbox.find(id);
  if (request) return spelledOut(`asks to ${request.what} ${request.details?.replace(/^\{\}$/, '') ?? ''}`.trimEnd());
  return message?.to === PERSON.name ? [`says: ${message.text}`, ...(message.files ?? [])].join(' ') : undefined;
}

function* findNeeds(app: AttentionParts): Generator<Found> {
  const { members, mail, requests, runner } = app;
  for (const member of members.all) yield* memberNeeds(member, app);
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
  yield* workNeeds(app);
  yield* stalls(app);
  for (const [pair, since] of mail.loops.paused) {
    const text = `answered each other over ${LIMITS.loopReplies} times in ${LIMITS.loopMinutes} minutes; their mail is paused`;
    const yes: Answer = ['let them go on', () => mail.loops.resume(pair)];
    yield { id: `loop ${pair}`, kind: 'loop', subject: pair, text, since, yes };
  }
  const stopped = members.stopped.length > 0 ? members.stopped.map(({ name }) => name) : runner.paused;
  if (stopped.length > 0)
    yield { id: 'stopped', kind: 'stopped', subject: 'stopped', text: `${stopped.join(', ')} can be resumed` };
  mail.restoreUnreadFiles();
  for (const message of mail.mailbox.all.filter(({ isFlagged }) => isFlagged)) {
    const { id, from, to, text, files = [] } = message;
    const no: Answer = ['dismiss', () => mail.mailbox.flag(message, false)];
    const failure = `message ${describeStatus(message)}. It said: ${text}`;
    if (to === PERSON.name)
      yield { id, kind: 'mail', subject: from, text: `says: ${text}`, details: files.join(' '), no };
    else yield { id, kind: 'undelivered', subject: to, member: members.find(to)?.name, text: failure, no };
  }
  yield* faultNeeds(app);
}

function* workNeeds({ tasks, runs, taskWork }: AttentionParts): Generator<Found> {
  const asking = (lead: string, text: string) => ({ kind: 'task', lead, text: `${lead} ${text}` }) as const;
  for (const { id, title, note, waitsFor, wayOn } of tasks.infos) {
    const about = { subject: id, task: id };
    if (waitsFor)
      yield { ...about, id: `task ${id} ${waitsFor}`, ...asking(TASK_ASKS[waitsFor], title), details: note };
    // In the text, since `crew status` shows no details.
    if (wayOn) yield { ...about, id: `task ${id} start`, ...asking('start?', `${title} (${wayOn})`) };
  }
  for (const { id, request, halt, ended, isSeen, visit } of runs.all) {
    const about = { subject: id, run: id };
    if (halt) yield { ...about, id: `halt ${id} ${visit}`, ...asking('halted:', halt.reason), details: request };
    else if (ended && !isSeen) yield { ...about, id: `report ${id}`, ...asking('report:', request), details: ended };
  }
  for (const [task, text] of taskWork.faults)
    yield { id: `stalled ${task}`, subject: task, task, ...asking('stalled:', text) };
  for (const text of tasks.faults) yield { id: `task file ${text}`, kind: 'file', subject: 'tasks', text };
}

function faultNeeds({ mission: { state }, settings, stations, notifier, uncaught }: AttentionParts): Found[] {
  const fault = (id: string, subject: string, text: string | undefined, dismiss?: () => void): Found[] =>
    text ? [{ id, kind: 'file', subject, text, no: dismiss && ['dismiss', dismiss] }] : [];
  return [
    ...fault('mission', 'mission', state.kind === 'invalid' ? `invalid: ${state.error} (${state.path})` : undefined),
    ...fault('settings', 'settings', settings.error),
    ...fault('stations', 'stations', stations.fault),
    ...fault('dropped mail', 'stations', stations.link?.dropped, () => stations.dismissDropped()),
    ...fault(NOTIFY_NEED, 'notify', notifier.fault, () => notifier.dismiss()),
    ...fault('server fault', 'server', uncaught.text, () => uncaught.dismiss()),
  ];
}

function* memberNeeds(member: Member, app: AttentionParts): Generator<Found> {
  const { sleep } = app;
  const { name, state, detail, since, outcome, resetsAt } = member.info;
  const { task } = member.entry;
  const about = { subject: name, member: name };
  const need = (id: string, kind: Need['kind'], text: string): Found => ({ ...about, id, kind, text, since });
  const isAsking = member.isAsking;
  if (isAsking) yield need(`question ${name} ${member.turns}`, 'question', detail ?? 'has a question');
  if (member.hasCrashed && !member.isSeen) yield need(`crash ${name}`, 'crash', `ended: ${detail}`);
  if (outcome === 'failed') yield need(`failure ${name}`, 'crash', `its turn failed${detail ? `: ${detail}` : ''}`);
  if (state === 'limited' && !isAsking && task && (resetsAt ?? 0) - since > LONG_LIMIT_MS) {
    const text = `is limited ${detail}; another client could take over`;
    yield { subject: name, task, id: `limit ${name}`, kind: 'task', text, since };
  }
  if (awaitsGoOn(member)) {
    const settle = (goesOn: boolean) => () => settleCutOff(app, member, goesOn);
    yield {
      ...need(`cut off ${name}`, 'crash', 'its turn was cut off'),
      yes: ['tell it to go on', settle(true)],
      no: ['let it be', settle(false)],
    };
  }
  const fault = sleep.faultOf(member);
  if (fault)
    yield { ...need(`wake ${name}`, 'crash', `cannot wake: ${fault}`), yes: ['try again', () => sleep.wake(member)] };
}
