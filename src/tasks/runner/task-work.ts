import { RUNNER } from '../../protocol/members.ts';
import { isUnderWay } from '../../protocol/tasks.ts';
import type { TaskJobs } from '../jobs.ts';
import type { TaskParts } from '../parts.ts';
import { startable } from '../schedule.ts';
import { findTask, type Task, workerOf } from '../task.ts';
import { advance, NO_EVIDENCE, stageOf } from '../transitions.ts';
import type { WorkState } from './next-step.ts';
import { STAFFING, type Work, type WorkSource } from './runner.ts';
import type { PipelineRole } from './summon.ts';
import { type Blocker, TaskStaff } from './task-staff.ts';

/** The key of the step that prepares, gates or lands a task. */
export const jobKey = (id: string): string => `job ${id}`;

/** The tasks that agents build, as work for the runner: from approval to the merge card. */
export class TaskWork implements WorkSource {
  readonly #staff: TaskStaff;
  /** By task, the revision at which a step failed and the task could not even be blocked. */
  readonly #stalled = new Map<string, { revision: number; reason: string }>();
  /** By task, the way to cancel its running gate. */
  readonly #gates = new Map<string, AbortController>();

  constructor(
    private readonly parts: TaskParts,
    pipelineRoleOf: (task: Task) => PipelineRole | undefined,
  ) {
    this.#staff = new TaskStaff(parts, pipelineRoleOf, (...reason) => this.#block(...reason));
    parts.tasks.on('read', parts.runner.wake);
  }

  get open(): WorkSource['open'] {
    return this.parts.tasks.tasks.filter(isForRunner).map((task) => ({
      id: task.id,
      name: `task ${task.id}`,
      isDue: ['approved', 'gating'].includes(stageOf(task.record)),
      has: (entry) => entry.task === task.id || entry.name === task.record.worker,
    }));
  }

  /** By task, why the runner can neither go on with it nor block it. */
  get faults(): [id: string, reason: string][] {
    return this.parts.tasks.tasks.flatMap((task): [string, string][] =>
      this.#isStalled(task) ? [[task.id, this.#stalled.get(task.id)!.reason]] : [],
    );
  }

  refresh(): void {
    this.#stalled.clear();
    this.parts.tasks.reload();
  }

  list(): Work[] {
    const { runner, tasks: watch } = this.parts;
    const { tasks } = watch;
    for (const task of tasks) this.#endObsolete(task);
    const active = tasks.filter(
      (task) => isForRunner(task) && runner.environments.of(task.id) && !this.#isStalled(task),
    );
    const approved = active.filter(({ record }) => record.status === 'approved');
    const starting = startable(approved, tasks);
    return [...this.#staff.dismissals(), ...active.map((task) => this.#workOf(task, starting.includes(task)))];
  }

  #workOf(task: Task, mayStart: boolean): Work {
    const { tasks, members } = this.parts;
    const { id, record } = task;
    const stage = stageOf(record);
    const common = {
      onFailure: (reason: string) => this.#block(task, 'runner', reason),
      onEnd: () => tasks.reload([id]),
    };
    const inJob = (state: WorkState): Work => ({
      ...common,
      key: jobKey(id),
      state,
      steps: { start: () => this.#runJob('start', id), settle: () => this.#runJob('settle', id) },
    });
    this.#staff.enlist(task);
    if (stage === 'approved') return inJob({ is: 'queued', mayStart });
    if (record.intent) return inJob({ is: 'landing' });
    if (stage === 'gating') return inJob({ is: 'gating', worker: members.find(workerOf(task))?.state ?? 'absent' });
    if (!isUnderWay(record.status)) return inJob({ is: 'waiting' });
    return { ...common, key: `${STAFFING} ${id}`, ...this.#staff.turnOf(task) };
  }

  async #runJob(name: 'start' | 'settle', id: string): Promise<void> {
    const { jobs, runner } = this.parts;
    const cancel = new AbortController();
    if (name === 'settle') this.#gates.set(id, cancel);
    const options = { env: runner.environments.of(id)!, signal: cancel.signal };
    const run = jobs.of<TaskJobs>();
    await run(name, { id }, options).finally(() => this.#gates.delete(id));
  }

  /**
   * Cancels a gate whose terms the person has changed or dropped, and forgets the environment of a task that has ended.
   */
  #endObsolete({ id, record }: Task): void {
    const stage = stageOf(record);
    if (stage !== 'gating' && ['approve', 'drop'].includes(record.event)) this.#gates.get(id)?.abort();
    if (stage === 'merged' || stage === 'dropped') this.parts.runner.environments.forget(id);
  }

  #isStalled({ id, record }: Task): boolean {
    return this.#stalled.get(id)?.revision === record.revision;
  }

  #block(stale: Task, by: Blocker, reason: string): void {
    const { tasks, runner } = this.parts;
    if (runner.isStopped) return;
    try {
      const task = findTask(stale, stale.id);
      if (task.record.status === stale.record.status)
        advance(task, 'block', RUNNER.name, {
          ...(task.record.status !== 'review' && NO_EVIDENCE),
          blocked: { by, reason, ...(task.record.status === 'approved' && { isBeforeStart: true }) },
        });
    } catch {
      // Trying the same step for ever would be worse than waiting for the person.
      this.#stalled.set(stale.id, { revision: stale.record.revision, reason });
      tasks.emit('change');
    }
    tasks.reload([stale.id]);
  }
}

/** The task was started with agents, or its merge was cut off. */
const isForRunner = ({ record }: Task) => Boolean(record.crewing || record.intent);
