import { EventEmitter } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../../base/attempt.ts';
import { Stored } from '../../base/stored.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import type { Project } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { CrewEvent } from '../../protocol/events.ts';
import type { RunInfo } from '../../protocol/runs.ts';
import { oneLine } from '../../protocol/text.ts';
import type { TaskParts } from '../../tasks/parts.ts';
import type { TaskWatch } from '../../tasks/runner/task-watch.ts';
import type { Task } from '../../tasks/task.ts';
import { judgementsOfReport, withJudgements } from '../score/report.ts';
import { describeScore, type Score, scoreFolder } from '../score/score.ts';
import { REPORT_FILE } from '../score/writers.ts';
import { copiesOf, Documents, REPORT } from './documents.ts';
import { describeRun, reportOf } from './report.ts';
import { type Run, runSchema } from './run.ts';

/** Older pipelines leave the list, but keep their folders. */
const KEPT_RUNS = 50;

export type NewEvent = Pick<CrewEvent, 'type' | 'member' | 'text'> & Record<string, unknown>;

/** The crew's pipelines. Each change is saved to disk before anything acts on it. */
export class Runs extends EventEmitter<{ change: []; event: [NewEvent] }> {
  /** Members that have handed in their document, and are not released until their turn ends. */
  readonly finishing = new Set<string>();
  readonly #file: Stored<Run[]>;

  constructor(
    private readonly project: Project,
    private readonly tasks: TaskWatch,
    private readonly isStopped: (run: Run) => boolean,
  ) {
    super();
    this.#file = new Stored(join(project.stateDir, 'runs.json'), z.array(runSchema), []);
  }

  get all(): Run[] {
    return this.#file.value;
  }

  get open(): Run[] {
    return this.all.filter(({ ended }) => !ended);
  }

  get nextId(): string {
    return `r${Number(this.all.at(-1)?.id.slice(1) ?? 0) + 1}`;
  }

  /** Finds a pipeline by `r3` or `3`. Without a name, returns the latest. */
  get(name: string | undefined): Run {
    const run = name === undefined ? this.all.at(-1) : this.all.find(({ id }) => id === `r${name.replace(/^r/i, '')}`);
    if (run) return run;
    if (name === undefined) throw new CrewError('There is no pipeline. Begin one with crew do REQUEST.');
    throw new CrewError(`There is no run "${oneLine(name, 40)}". See crew runs.`);
  }

  taskOf({ task: id }: Run): Task | undefined {
    return id === undefined ? undefined : this.tasks.tasks.find((task) => task.id === id);
  }

  /** The folder in which the branch of the pipeline's task is checked out. */
  checkoutOf(run: Run): string | undefined {
    const task = this.taskOf(run);
    return task && checkoutOf(this.project, task.terms.branch)?.dir;
  }

  /** Restores missing documents while the pipeline is open. Afterwards the person may delete them. */
  documentsOf(run: Run): Documents {
    const documents = new Documents(this.project, run, copiesOf(this.project, run));
    if (!run.ended) documents.restore();
    return documents;
  }

  describe(run: Run): RunInfo {
    return describeRun(run, this.project, this.taskOf(run), this.isStopped(run));
  }

  computedScoreOf(run: Run): Score {
    return scoreFolder(this.documentsOf(run).dir, this.checkoutOf(run) ?? this.project.root);
  }

  report(run: Run): RunInfo & { report: string; score?: string; notes: string[] } {
    const info = this.describe(run);
    // One stage alone has nobody to coordinate with.
    const isTeam = run.steps.filter((step, at) => step.persona && run.results[at]).length > 1;
    const score = isTeam && existsSync(info.folder) ? this.#describeScore(run) : undefined;
    return { ...info, score, notes: run.notes, report: reportOf(run, info, score) };
  }

  save(run: Run): Run {
    const before = this.all.find(({ id }) => id === run.id);
    const runs = before ? this.all.map((each) => (each === before ? run : each)) : [...this.all, run];
    const old = runs.slice(0, -KEPT_RUNS).filter(({ ended }) => ended);
    this.#file.save(runs.filter((each) => !old.includes(each)));
    for (const each of old) rmSync(copiesOf(this.project, each), { recursive: true, force: true });
    if (before?.visit !== run.visit || before.halt !== run.halt || before.ended !== run.ended) {
      const { status, note, stages, members } = this.describe(run);
      const text = `run ${run.id} ${status === 'running' ? 'goes on' : `is ${status}`}: ${note}`;
      const stage = stages[run.at]?.rung ?? null;
      this.emit('event', { type: 'stage', member: members[0] ?? run.id, run: run.id, status, stage, text });
    }
    this.emit('change');
    // If the report cannot be written, `crew runs` still gives the same text, or says what is in the way.
    if (run.ended && (!before?.ended || before.notes.length < run.notes.length))
      attempt(() => this.documentsOf(run).write(REPORT, this.report(run).report));
    return run;
  }

  /** Includes the auditor's judgements, once the auditor has given them. */
  #describeScore(run: Run): string {
    const judgements = judgementsOfReport(this.documentsOf(run).read(REPORT_FILE) ?? '') ?? [];
    return describeScore(withJudgements(this.computedScoreOf(run), judgements));
  }
}

/** The server's parts that take pipelines forward. */
export interface PipelineParts extends TaskParts {
  runs: Runs;
}
