// The crew's pipelines. Each change is saved to disk before anything acts on it.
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
import { type Pipeline, pipelineSchema } from './pipeline.ts';
import { describePipeline, reportOf } from './report.ts';

/** Older pipelines leave the list, but keep their folders. */
const KEPT_PIPELINES = 50;

export type NewEvent = Pick<CrewEvent, 'type' | 'member' | 'text'> & Record<string, unknown>;

export class Runs extends EventEmitter<{ change: []; event: [NewEvent] }> {
  /** Members that have handed in their document, and are not released until their turn ends. */
  readonly finishing = new Set<string>();
  readonly #file: Stored<Pipeline[]>;

  constructor(
    private readonly project: Project,
    private readonly tasks: TaskWatch,
    private readonly isStopped: (pipeline: Pipeline) => boolean,
  ) {
    super();
    this.#file = new Stored(join(project.stateDir, 'runs.json'), z.array(pipelineSchema), []);
  }

  get all(): Pipeline[] {
    return this.#file.value;
  }

  get open(): Pipeline[] {
    return this.all.filter(({ ended }) => !ended);
  }

  get nextId(): string {
    return `r${Number(this.all.at(-1)?.id.slice(1) ?? 0) + 1}`;
  }

  /** Finds a pipeline by `r3` or `3`. Without a name, returns the latest. */
  get(name: string | undefined): Pipeline {
    const pipeline =
      name === undefined ? this.all.at(-1) : this.all.find(({ id }) => id === `r${name.replace(/^r/i, '')}`);
    if (pipeline) return pipeline;
    if (name === undefined) throw new CrewError('There is no pipeline. Begin one with crew do REQUEST.');
    throw new CrewError(`There is no pipeline "${oneLine(name, 40)}". See crew runs.`);
  }

  taskOf({ task: id }: Pipeline): Task | undefined {
    return id === undefined ? undefined : this.tasks.tasks.find((task) => task.id === id);
  }

  /** The folder in which the branch of the pipeline's task is checked out. */
  checkoutOf(pipeline: Pipeline): string | undefined {
    const task = this.taskOf(pipeline);
    return task && checkoutOf(this.project, task.terms.branch)?.dir;
  }

  /** Restores missing documents while the pipeline is open. Afterwards the person may delete them. */
  documentsOf(pipeline: Pipeline): Documents {
    const documents = new Documents(this.project, pipeline, copiesOf(this.project, pipeline));
    if (!pipeline.ended) documents.restore();
    return documents;
  }

  describe(pipeline: Pipeline): RunInfo {
    return describePipeline(pipeline, this.project, this.taskOf(pipeline), this.isStopped(pipeline));
  }

  computedScoreOf(pipeline: Pipeline): Score {
    return scoreFolder(this.documentsOf(pipeline).dir, this.checkoutOf(pipeline) ?? this.project.root);
  }

  report(pipeline: Pipeline): RunInfo & { report: string; score?: string; notes: string[] } {
    const info = this.describe(pipeline);
    // One stage alone has nobody to coordinate with.
    const isTeam = pipeline.steps.filter((step, at) => step.persona && pipeline.results[at]).length > 1;
    const score = isTeam && existsSync(info.folder) ? this.#describeScore(pipeline) : undefined;
    return { ...info, score, notes: pipeline.notes, report: reportOf(pipeline, info, score) };
  }

  save(pipeline: Pipeline): Pipeline {
    const before = this.all.find(({ id }) => id === pipeline.id);
    const all = before ? this.all.with(this.all.indexOf(before), pipeline) : [...this.all, pipeline];
    const old = all.slice(0, -KEPT_PIPELINES).filter(({ ended }) => ended);
    this.#file.save(all.filter((each) => !old.includes(each)));
    for (const each of old) rmSync(copiesOf(this.project, each), { recursive: true, force: true });
    if (before?.visit !== pipeline.visit || before.halt !== pipeline.halt || before.ended !== pipeline.ended) {
      const { status, note, stages, members } = this.describe(pipeline);
      const text = `pipeline ${pipeline.id} ${status === 'running' ? 'goes on' : `is ${status}`}: ${note}`;
      const stage = stages[pipeline.at]?.rung ?? null;
      this.emit('event', { type: 'stage', member: members[0] ?? pipeline.id, run: pipeline.id, status, stage, text });
    }
    this.emit('change');
    // If the report cannot be written, `crew runs` still gives the same text, or says what is in the way.
    if (pipeline.ended && (!before?.ended || before.notes.length < pipeline.notes.length))
      attempt(() => this.documentsOf(pipeline).write(REPORT, this.report(pipeline).report));
    return pipeline;
  }

  /** Includes the auditor's judgements, once the auditor has given them. */
  #describeScore(pipeline: Pipeline): string {
    const judgements = judgementsOfReport(this.documentsOf(pipeline).read(REPORT_FILE) ?? '') ?? [];
    return describeScore(withJudgements(this.computedScoreOf(pipeline), judgements));
  }
}

/** The server's parts that take pipelines forward. */
export interface PipelineParts extends TaskParts {
  runs: Runs;
}
