import { isWithin } from '../../base/inside.ts';
import { paneEnvironment } from '../../clients/environment.ts';
import type { CrewCommand } from '../../crew/crew-command.ts';
import type { MessageQueue } from '../../crew/mail/message-queue.ts';
import { isSilent } from '../../crew/mail/readiness.ts';
import type { Member } from '../../crew/member.ts';
import type { Members } from '../../crew/members.ts';
import type { RosterEntry } from '../../crew/roster.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import { messageOf } from '../../protocol/errors.ts';
import { RUNNER } from '../../protocol/members.ts';
import type { Settings } from '../../protocol/settings.ts';
import { BY_PERSON, BY_WORKERS_CLIENT, isUnderWay, reviewerName } from '../../protocol/tasks.ts';
import { lastLine, oneLine } from '../../protocol/text.ts';
import type { Environment } from '../../protocol/wire.ts';
import { HANDED_OVER } from '../adopt.ts';
import { Outdated } from '../ledger.ts';
import { startable } from '../schedule.ts';
import { NO_EVIDENCE } from '../steps.ts';
import { findTask, type Task, workerOf } from '../task.ts';
import { advance } from '../transitions.ts';
import { feedbackFor, reviewerBrief, workerBrief } from './briefs.ts';
import { readCard, runAsCrew } from './commands.ts';
import { ConflictWatch } from './conflict-watch.ts';
import { InFlight } from './in-flight.ts';
import { Nudges } from './nudges.ts';
import { PullWatch } from './pull-watch.ts';
import { type Directions, summonFor } from './staff.ts';
import type { TaskWatch } from './task-watch.ts';

export interface RunnerParts {
  tasks: TaskWatch;
  members: Members;
  mail: MessageQueue;
  command: CrewCommand;
  settings(): Settings;
  directionsFor(task: Task): Directions | undefined;
}

/**
 * Takes tasks from approval to their merge card. It keeps no state that matters: each time anything changes, it reads
 * the ledger and takes the one step that is due. Git and gates run in child processes, away from the keys.
 */
export class Runner {
  readonly #parts: RunnerParts;
  /** Of whoever last ran or resumed tasks. Until there is one, nothing can be started. */
  #env: Environment | undefined;
  readonly #steps = new InFlight();
  readonly #nudges = new Nudges();
  readonly #watches: { stop(): void }[];
  /** Released to make way for another client. */
  readonly #replaced = new Set<string>();
  /** A member that is resumed or restarted is a new object, and so is not in here. */
  readonly #briefed = new WeakSet<Member>();
  /** By task, the revision at which a step failed and it could not even be blocked. */
  readonly #stalled = new Map<string, { revision: number; reason: string }>();
  #timer: NodeJS.Timeout | undefined;
  #pending: NodeJS.Immediate | undefined;
  #isStopped = false;

  constructor(parts: RunnerParts) {
    this.#parts = parts;
    const soon = () => {
      this.#pending ??= setImmediate(() => this.#reconcile());
    };
    parts.tasks.on('read', soon);
    parts.members.on('change', soon);
    parts.mail.on('change', soon);
    parts.members.on('released', (name) => this.#noteRelease(name));
    // They only look, so the server's own environment will do until there is another.
    const look = (...args: string[]) => runAsCrew(parts.command, args, this.#env ?? process.env);
    this.#watches = [
      new PullWatch(parts.tasks, () => look('sync')),
      new ConflictWatch(parts.tasks, parts.members, async () => JSON.parse(await look('conflicts', '--json'))),
    ];
  }

  /** It has tasks in hand, queued or waiting for the person, which would stall if the server ended. */
  get isBusy(): boolean {
    return this.#steps.isBusy || (Boolean(this.#env) && this.#parts.tasks.tasks.some(({ record }) => record.crewing));
  }

  get env(): Environment | undefined {
    return this.#env;
  }

  /** By task, why the runner can neither go on with it nor block it. */
  get faults(): [id: string, reason: string][] {
    return [...this.#stalled].flatMap(([id, { revision, reason }]): [string, string][] =>
      this.#parts.tasks.tasks.some((task) => task.id === id && task.record.revision === revision) ? [[id, reason]] : [],
    );
  }

  /** Takes the steps that are due now, and waits for those that only start or release members. */
  async drive(env?: Environment): Promise<void> {
    this.#env = env ? paneEnvironment(env) : this.#env;
    this.#stalled.clear();
    this.#parts.tasks.reload();
    this.#reconcile();
    await this.#steps.ended('staff');
  }

  stop(): void {
    this.#isStopped = true;
    for (const watch of this.#watches) watch.stop();
    clearTimeout(this.#timer);
  }

  #reconcile(): void {
    clearImmediate(this.#pending);
    clearTimeout(this.#timer);
    this.#pending = this.#timer = undefined;
    if (this.#isStopped) return;
    const { tasks } = this.#parts.tasks;
    const finished = this.#parts.members.roster.entries.filter((entry) => isDismissed(entry, tasks));
    if (finished.length > 0)
      this.#take(`staff off ${finished[0]!.name}`, undefined, () => {
        for (const { name } of finished) this.#parts.mail.withdrawNotices(name);
        return this.#parts.members.release(finished);
      });
    if (!this.#env) return;
    const queued = tasks.filter(({ record }) => record.crewing && record.status === 'approved');
    for (const task of startable(queued, tasks))
      this.#take(`work ${task.id}`, task, () => this.#crew('run', task.id, '--no-agent'));
    for (const task of tasks.filter(({ record }) => record.crewing || record.intent)) this.#tend(task);
  }

  #tend(task: Task): void {
    this.#enlist(task);
    const { members, mail } = this.#parts;
    const { id, record } = task;
    const isReview = record.status === 'review';
    const name = memberFor(task);
    const [entry, member] = [members.roster.find(name), members.find(name)];
    const client = record.crewing?.[isReview ? 'reviewClient' : 'client']?.toLowerCase();
    const staff = (step: () => Promise<unknown>) => this.#take(`staff ${id}`, task, step);
    const isMidTurn = member?.state === 'working' || member?.state === 'blocked';

    if (record.intent || (record.isHandedOver && !isMidTurn))
      this.#take(`work ${id}`, task, () => this.#crew('settle', id));
    else if (!isUnderWay(record.status) || record.isHandedOver || this.#steps.has(`staff ${id}`)) return;
    else if (entry?.task === id && client && ![entry.client, BY_WORKERS_CLIENT].includes(client))
      staff(() => this.#replace(entry));
    else if (client === BY_PERSON || (isReview && this.#parts.directionsFor(task))) return;
    else if (!isReview && (entry ? entry.task !== id : record.worker && !client)) this.#leaveToPerson(task);
    else if (!entry) staff(() => this.#staff(task));
    else if (member && member.state !== 'exited' && !this.#briefed.has(member) && !record.question)
      staff(() => this.#briefAgain(task, member));
    else if (!isReview && record.feedback) {
      // One that has exited or is stopped gets it when it is back.
      if (!members.isRunning(name)) return;
      staff(async () => {
        mail.notify(name, feedbackFor(task));
        advance(task, 'pass on', RUNNER.name, { feedback: undefined, passedOn: record.feedback });
      });
    } else if (member?.state === 'idle' && !record.question && !mail.isDelivering(member)) this.#nudge(task, member);
  }

  /** The member whose work was landed becomes the task's worker, if it is an agent and still works there. */
  #enlist({ id, record, project, terms }: Task): void {
    const member = record.worker ? this.#parts.members.find(record.worker) : undefined;
    if (!member || member.entry.task || member.adapter.kind === 'shell' || isSilent(member)) return;
    const dir = checkoutOf(project, terms.branch)?.dir;
    if (!dir || !isWithin(member.entry.cwd, dir)) return;
    this.#briefed.add(member);
    this.#parts.members.amend(member.name, { task: id });
  }

  /** Work that the person did by hand is not given to an agent unasked. */
  #leaveToPerson(task: Task): void {
    const { worker = workerOf(task), gate, feedback = '', event } = task.record;
    if (this.#parts.members.stopped.some(({ name }) => name === worker)) return;
    const cause = gate?.ok === false ? lastLine(gate.output) : oneLine(feedback, 300);
    if (event === 'retry')
      this.#take(`staff ${task.id}`, task, async () => advance(task, 'hand over', RUNNER.name, HANDED_OVER));
    else this.#block(task, 'worker', `${cause} ${worker} takes no messages: mend it there, then land it again`.trim());
  }

  /** Its successor is summoned in the next step, and finds the files as they are. */
  #replace(entry: RosterEntry): Promise<void> {
    this.#replaced.add(entry.name);
    return this.#parts.mail.dismiss(entry);
  }

  async #staff(task: Task): Promise<void> {
    const { members, mail, settings } = this.#parts;
    const brief = await this.#briefFor(task);
    const member = await summonFor(
      task,
      task.record.status === 'review',
      members,
      {
        env: this.#env!,
        settings: settings(),
      },
      this.#parts.directionsFor(task),
    );
    this.#briefed.add(member);
    mail.notify(member.name, brief);
  }

  /** A restart ends the turn that a member was in, and with some clients its conversation too. */
  async #briefAgain(task: Task, member: Member): Promise<void> {
    const text = member.entry.session ? `Go on with task ${task.id}.` : await this.#briefFor(task);
    this.#briefed.add(member);
    this.#parts.mail.notify(member.name, `You were restarted. The files are as you left them. ${text}`);
  }

  async #briefFor(task: Task): Promise<string> {
    if (task.record.status !== 'review')
      return [workerBrief(task), this.#parts.directionsFor(task)?.brief() ?? []].flat().join('\n\n');
    return reviewerBrief(task, await readCard(this.#parts.command, task.id, this.#env));
  }

  #nudge(task: Task, member: Member): void {
    const { id, record, config } = task;
    const nudge = this.#nudges.next(member, { key: `${id} ${record.revision}`, seconds: config.nudgeSeconds });
    const [by, step, advice] =
      record.status === 'review'
        ? (['reviewer', 'a verdict', 'Give it with the verdict tool.'] as const)
        : (['worker', 'done', 'Finish it and call the done tool, or use ask if you are stuck.'] as const);
    if (typeof nudge === 'number') this.#timer ??= setTimeout(() => this.#reconcile(), nudge);
    else if (nudge === 'remind') this.#parts.mail.notify(member.name, `Task ${id} still waits for ${step}. ${advice}`);
    else this.#block(task, by, `${member.name} stopped without ${step}`);
  }

  /** Summoning it again at once would undo what the person just did. */
  #noteRelease(name: string): void {
    const isNeeded = (task: Task) => task.record.crewing && isUnderWay(task.record.status) && name === memberFor(task);
    const task = this.#parts.tasks.tasks.find(isNeeded);
    if (task && !this.#replaced.delete(name)) this.#block(task, 'runner', `${name} was released`);
  }

  /** One step of a kind at a time. A step that fails blocks its task, with the reason. */
  #take(key: string, task: Task | undefined, step: () => Promise<unknown>): void {
    if (task && this.#stalled.get(task.id)?.revision === task.record.revision) return;
    this.#steps.take(key, step, {
      onFailure: task && ((error) => error instanceof Outdated || this.#block(task, 'runner', messageOf(error))),
      onEnd: () => this.#parts.tasks.reload(task ? [task.id] : []),
    });
  }

  #block(stale: Task, by: 'worker' | 'reviewer' | 'runner', reason: string): void {
    if (this.#isStopped) return;
    try {
      const task = findTask(stale, stale.id);
      if (task.record.status === stale.record.status)
        advance(task, 'block', RUNNER.name, {
          ...(task.record.status !== 'review' && NO_EVIDENCE),
          blocked: { by, reason },
        });
    } catch {
      // Trying the same step for ever would be worse than waiting for the person.
      this.#stalled.set(stale.id, { revision: stale.record.revision, reason });
      this.#parts.tasks.emit('change');
    }
    this.#parts.tasks.reload([stale.id]);
  }

  #crew(...args: string[]): Promise<string> {
    return runAsCrew(this.#parts.command, args, this.#env);
  }
}

/** Whose turn it is. */
function memberFor(task: Task): string {
  return task.record.status === 'review' ? reviewerName(task.id, task.record.rounds) : workerOf(task);
}

/** A reviewer's round is over, or a worker's task has landed or been dropped. */
function isDismissed({ task: id, round }: RosterEntry, tasks: Task[]): boolean {
  const record = tasks.find((task) => task.id === id)?.record;
  return (
    record !== undefined &&
    (!record.crewing || (round !== undefined && (record.status !== 'review' || record.rounds !== round)))
  );
}
