// Work that makes no progress and says so nowhere else, each with its cause and a way out.
import type { Member } from '../crew/member.ts';
import { BY_PERSON, isUnderWay, reviewerName } from '../protocol/tasks.ts';
import { deadEnd } from '../tasks/dead-ends.ts';
import { type Task, workerOf } from '../tasks/task.ts';
import type { Answer, Found } from './found.ts';
import type { AttentionParts } from './parts.ts';

/** How long a start, a held message or a screen that crew cannot read may last. They usually pass within seconds. */
const PASSING_MS = 60_000;

/** What the person is told, by the code in a queued message's `reason`. Other codes pass, or have a need of their own. */
const HOLDS: Record<string, string> = {
  draft: 'a message waits until its input box is empty',
  unknown: 'a message waits, because its state is unknown',
  starting: 'a message waits, because it is not ready for input',
  tools: "a message waits, because its client has not loaded crew's tools. Check that it may start MCP servers",
  unsent: "a message waits behind an earlier one of crew's, which is still in its input box. Submit or clear that",
};

export function* stalls(app: AttentionParts): Generator<Found> {
  const { tasks, members } = app;
  const turns = new Map<Member, Task>();
  for (const task of tasks.tasks) {
    if (!task.record.crewing) continue;
    const name = nameOfActor(task);
    const member = name === undefined ? undefined : members.find(name);
    if (member?.entry.task === task.id) turns.set(member, task);
    const text = deadEnd(task, tasks.tasks) ?? (name && !member && missingActor(task, app));
    if (text) yield { ...aboutTask(task, 'waits', text), task: task.id };
  }
  for (const member of members.all) {
    const task = turns.get(member);
    const found = (task && stallOf(member, task, app)) ?? heldMail(member, task, app);
    if (found) yield found;
  }
}

/** The member that a task waits for. The gate waits for the end of its worker's turn. */
function nameOfActor(task: Task): string | undefined {
  const { status, question, crewing, rounds } = task.record;
  if (!isUnderWay(status) || question) return undefined;
  if (status !== 'review') return workerOf(task);
  return crewing?.reviewClient === BY_PERSON ? undefined : reviewerName(task.id, rounds);
}

/** After a reboot nobody is summoned until `resume`. The need for stopped work covers only some of that. */
function missingActor({ id }: Task, { runner, members, runs }: AttentionParts): string | undefined {
  const isCovered = members.stopped.length + runner.paused.length > 0 || runs.open.some(({ task }) => task === id);
  return runner.environments.of(id) || isCovered ? undefined : 'it has no agent since crew stopped. Run crew resume';
}

function stallOf(member: Member, task: Task, app: AttentionParts): Found | undefined {
  const { name, state, detail, since, resetsAt } = member.info;
  const { stallSeconds } = task.config;
  const stall = (text: string): Found => ({
    ...aboutTask(task, `${name} ${state}`, `${name} ${text}`),
    member: name,
    since,
    yes: restart(member, app),
  });
  const after = (patienceMs: number, text: string): Found => {
    const left = patienceMs - Math.min(member.msWithoutLife, performance.now() - member.pane.lastInputAt);
    if (left <= 0) member.awaitSignOfLife();
    return { ...stall(text), dueInMs: () => left, no: ['give it more time', () => member.noteSignOfLife()] };
  };
  if (state === 'working') {
    const sign = member.adapter.kind === 'agent' ? 'called no tool' : 'printed nothing';
    return after(stallSeconds * 1000, `has ${sign} for ${spanOf(stallSeconds)}, and its turn has not ended`);
  }
  if (task.record.isHandedOver) return undefined;
  // A crash has a need of its own until the person has seen it.
  if (state === 'exited' && (member.isSeen || !member.hasCrashed))
    return stall(`has ended (${detail}). crew resume ${name} brings it back`);
  if (state === 'starting') return after(passingMsFor(task), 'has not finished starting. Its screen may say why');
  if (state === 'unknown')
    return after(
      passingMsFor(task),
      'reports no state. Its screen may show a menu or a question that crew does not know',
    );
  // A limit with a known end either passes soon or has a need of its own.
  if (state !== 'limited' || resetsAt || member.isAsking) return undefined;
  const limit = after(stallSeconds * 1000, `is at a usage limit with no known end. See crew reassign ${task.id}`);
  return { ...limit, yes: undefined };
}

function heldMail(member: Member, task: Task | undefined, app: AttentionParts): Found | undefined {
  const { name, pane, state } = member;
  const [next] = app.mail.mailbox.openFor(name);
  if (!next) return undefined;
  const delivery = app.mail.deliveryTo(member);
  const held = (text: string, yes?: Answer): Found => ({
    id: `held ${next.id} ${next.status}`,
    kind: 'held',
    subject: name,
    member: name,
    text,
    yes,
    dueInMs: (foundMs) => passingMsFor(task) - foundMs,
  });
  const again = task && restart(member, app);
  const { stranded } = delivery;
  if (stranded && state === 'idle')
    return {
      ...held('its client has not taken a message that crew typed, and may hang', again),
      no: ['give the message up', () => stranded.giveUp()],
    };
  if (next.status !== 'queued' || !next.reason) return undefined;
  if (next.reason.startsWith('cannot be recorded')) return held(`a message waits, because it ${next.reason}`);
  const text = HOLDS[next.reason];
  if (!text) return undefined;
  if (next.reason === 'starting') return held(text, again);
  if (next.reason === 'tools') return held(text, ['send it without them', () => member.noteTools()]);
  // Where crew cannot read the input box, the person can confirm that the box is empty.
  const confirmEmpty = () => {
    pane.hasDraft = false;
    delivery.wake();
  };
  return held(text, ['its box is empty', confirmEmpty]);
}

/** The runner briefs the member again. */
function restart(member: Member, { members, settings }: AttentionParts): Answer {
  const act = async () => {
    const { entry, adapter, env } = member;
    const place = { env, cwd: entry.cwd, settings: settings.require() };
    await members.endProcesses([entry]);
    if (await member.until(() => member.state === 'exited'))
      await members.summon(member.entry, { adapter, place, isResuming: true });
  };
  return [member.state === 'exited' ? 'resume it' : 'restart it', act];
}

function aboutTask({ id }: Task, key: string, text: string): Found {
  return { id: `stalled ${id} ${key}`, kind: 'task', subject: id, lead: 'stalled:', text: `stalled: ${text}` };
}

const passingMsFor = (task: Task | undefined): number =>
  task ? Math.min(PASSING_MS, task.config.stallSeconds * 1000) : PASSING_MS;

const spanOf = (seconds: number): string => (seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} minutes`);
