import { isWithin } from '../../base/inside.ts';
import { isSilent } from '../../crew/mail/readiness.ts';
import { LASTING, type Member } from '../../crew/member.ts';
import type { RosterEntry } from '../../crew/roster.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import { RUNNER } from '../../protocol/members.ts';
import { BY_PERSON, BY_WORKERS_CLIENT, isUnderWay, reviewerName } from '../../protocol/tasks.ts';
import { lastLine, oneLine } from '../../protocol/text.ts';
import type { TaskJobs } from '../jobs.ts';
import type { TaskParts } from '../parts.ts';
import { findTask, type Task, workerOf } from '../task.ts';
import { advance, HANDED_OVER } from '../transitions.ts';
import { feedbackFor } from './briefs.ts';
import { STAFFING, type Work } from './runner.ts';
import { type PipelineRole, summonFor } from './summon.ts';

/** A member's note. One that is resumed or restarted has new notes, and so is briefed again. */
const BRIEFED = `${LASTING}briefed`;

export type Blocker = 'worker' | 'reviewer' | 'runner';

/** Summons, briefs, reminds and releases the workers and reviewers of tasks. */
export class TaskStaff {
  /** The names of members that were released to make way for another client. */
  readonly #replaced = new Set<string>();

  constructor(
    private readonly parts: TaskParts,
    private readonly pipelineRoleOf: (task: Task) => PipelineRole | undefined,
    private readonly block: (task: Task, by: Blocker, reason: string) => void,
  ) {
    parts.members.on('released', (name) => this.#noteRelease(name));
  }

  /** The turn of a task's worker or, during a review, of its reviewer. */
  turnOf(task: Task): Pick<Work, 'state' | 'steps'> {
    const { members, mail, runner } = this.parts;
    const { id, record, config } = task;
    const isReview = record.status === 'review';
    const name = memberFor(task);
    const [entry, member] = [members.roster.find(name), members.find(name)];
    const client = record.crewing?.[isReview ? 'reviewClient' : 'client']?.toLowerCase();
    const isOnWrongClient =
      entry?.task === id && Boolean(client) && ![entry.client, BY_WORKERS_CLIENT].includes(client!);
    // A pipeline has reviewers of its own.
    const isElsewhere = client === BY_PERSON || (isReview && this.pipelineRoleOf(task));
    if (isElsewhere && !isOnWrongClient) return { state: { is: 'waiting' }, steps: {} };

    const duty = { name, key: `${id} ${record.revision}`, nudgeSeconds: config.nudgeSeconds };
    const seat = {
      ...runner.seats.describe(duty),
      isBriefed: Boolean(member?.notes.get(BRIEFED)),
      hasFeedback: !isReview && Boolean(record.feedback),
      isOnWrongClient,
      isNoAgent: !isReview && Boolean(entry ? entry.task !== id : record.worker && !client),
    };
    const [owed, advice] = isReview
      ? ['a verdict', 'Give it with the verdict tool.']
      : ['done', 'Finish it and call the done tool, or use ask if you are stuck.'];
    const failure = member?.info.detail ? `; its turn failed: ${member.info.detail}` : '';
    const isAway = seat.isNoAgent && seat.member === 'stopped';
    return {
      state: isAway ? { is: 'waiting' } : { is: record.question ? 'asking' : 'working', seat },
      steps: {
        summon: () => this.#summon(task),
        brief: () => this.#briefAgain(task, member!),
        replace: () => {
          // The next step summons the new member, which finds the files as they are.
          this.#replaced.add(name);
          return mail.dismiss(entry!);
        },
        'leave to the person': () => this.#leaveToPerson(task),
        'pass on feedback': () => {
          mail.notify(name, feedbackFor(task));
          advance(task, 'pass on', RUNNER.name, { feedback: undefined, passedOn: record.feedback });
        },
        remind: () => runner.seats.remind(duty, `Task ${id} still waits for ${owed}. ${advice}`),
        'stop: idle': () =>
          this.block(task, isReview ? 'reviewer' : 'worker', `${name} stopped without ${owed}${failure}`),
      },
    };
  }

  /** Releases each reviewer whose round is over, and each worker whose task is merged or dropped. */
  dismissals(): Work[] {
    const { members, mail, tasks } = this.parts;
    const finished = members.roster.entries.filter((entry) => isFinishedWith(entry, tasks.tasks));
    if (finished.length === 0) return [];
    const release = () => {
      for (const { name } of finished) mail.withdrawNotices(name);
      return members.release(finished);
    };
    const key = `${STAFFING} off ${finished[0]!.name}`;
    return [{ key, state: { is: 'over' }, steps: { 'clean up': release }, onEnd: () => tasks.reload([]) }];
  }

  /** The member whose work `crew land` made a task becomes its worker, if it is an agent and still works there. */
  enlist({ id, record, project, terms }: Task): void {
    const member = record.worker ? this.parts.members.find(record.worker) : undefined;
    if (!member || member.entry.task || member.adapter.kind === 'shell' || isSilent(member)) return;
    const dir = checkoutOf(project, terms.branch)?.dir;
    if (!dir || !isWithin(member.entry.cwd, dir)) return;
    member.notes.set(BRIEFED, true);
    this.parts.members.amend(member.name, { task: id });
  }

  /** Work that the person did by hand is not given to an agent unasked. */
  #leaveToPerson(task: Task): void {
    const { worker = workerOf(task), gate, feedback = '', event } = task.record;
    const cause = gate?.ok === false ? lastLine(gate.output) : oneLine(feedback, 300);
    if (event === 'retry') advance(task, 'hand over', RUNNER.name, HANDED_OVER);
    else this.block(task, 'worker', `${cause} ${worker} takes no messages: mend it there, then land it again`.trim());
  }

  async #summon(task: Task): Promise<void> {
    const { members, mail, settings, runner } = this.parts;
    const text = await this.#briefFor(task);
    const origin = { env: runner.environments.of(task.id)!, settings: settings.require() };
    const member = await summonFor(task, members, origin, this.pipelineRoleOf(task));
    mail.notify(member.name, text);
    member.notes.set(BRIEFED, true);
  }

  /** A restart ends the turn that a member was in, and with some clients its conversation too. */
  async #briefAgain(task: Task, member: Member): Promise<void> {
    const knowsAll = !this.parts.mail.dismissLostNotices(member.name) && member.entry.session;
    const text = knowsAll ? `Go on with task ${task.id}.` : await this.#briefFor(task);
    member.notes.set(BRIEFED, true);
    this.parts.mail.notify(member.name, `You were restarted. The files are as you left them. ${text}`);
  }

  async #briefFor(task: Task): Promise<string> {
    const { jobs, runner } = this.parts;
    const { id, record } = task;
    const text = await jobs.of<TaskJobs>()('brief', { id }, { env: runner.environments.of(id)! });
    // The job takes a moment, in which the person may have dropped or changed the task.
    if (findTask(task, id).record.revision !== record.revision)
      throw new CrewError(`Task ${id} has changed.`, 'outdated');
    const stage = record.status === 'review' ? undefined : this.pipelineRoleOf(task)?.brief();
    return stage ? `${text}\n\n${stage}` : text;
  }

  /** Summoning the member again at once would undo what the person just did. */
  #noteRelease(name: string): void {
    const isNeeded = (task: Task) => task.record.crewing && isUnderWay(task.record.status) && name === memberFor(task);
    const task = this.parts.tasks.tasks.find(isNeeded);
    if (task && !this.#replaced.delete(name)) this.block(task, 'runner', `${name} was released`);
  }
}

/** The name of the member whose turn it is. */
function memberFor(task: Task): string {
  return task.record.status === 'review' ? reviewerName(task.id, task.record.rounds) : workerOf(task);
}

function isFinishedWith({ task: id, round }: RosterEntry, tasks: Task[]): boolean {
  const record = tasks.find((task) => task.id === id)?.record;
  if (!record) return false;
  return !record.crewing || (round !== undefined && (record.status !== 'review' || record.rounds !== round));
}
