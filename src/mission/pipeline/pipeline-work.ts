// The pipelines of `crew do`, as work for the runner: a list of stages, one of which may be a task.
import { LASTING } from '../../crew/member.ts';
import { loadPersona } from '../../crew/records/personas.ts';
import { kindOf, messageOf } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { WorkState } from '../../tasks/runner/next-step.ts';
import type { Work, WorkSource } from '../../tasks/runner/runner.ts';
import type { PipelineRole } from '../../tasks/runner/summon.ts';
import { openRepository, type Task, workerOf } from '../../tasks/task.ts';
import { stageBrief } from './briefs.ts';
import { needsWatching, watchFor } from './checkout-watch.ts';
import { evidenceFor } from './evidence.ts';
import { leftovers } from './leftovers.ts';
import { awaitedMembers, buildAt, type Pipeline, presentStep, WHOLE } from './pipeline.ts';
import { withoutServers } from './progress.ts';
import type { PipelineParts } from './runs.ts';
import { summonStage } from './summon-stage.ts';
import { followTask, type PIPELINE_JOBS } from './task-loop.ts';

/** A member's note of the `visit` that it was briefed for. A resumed member has new notes, so it is briefed again. */
const BRIEFED_VISIT = `${LASTING}briefed for visit`;

/** The result of a building stage whose code the person wrote by hand. */
const NO_DOCUMENT = { isPass: true, label: null, issues: [], distance: 0, files: [] };

export class PipelineWork implements WorkSource {
  readonly #onEnd = () => void this.parts.runs.emit('change');

  constructor(private readonly parts: PipelineParts) {
    const { runs, members, runner } = parts;
    runs.on('change', runner.wake);
    members.on('released', (name) => {
      runs.finishing.delete(name);
      const pipeline = runs.open.find((each) => awaitedMembers(each).some((member) => member.name === name));
      if (pipeline && !runner.inFlight.has(`stage ${name}`)) this.#halt(pipeline, `${name} was released`);
    });
  }

  get open(): WorkSource['open'] {
    return this.parts.runs.open.map(({ id, halt, task }) => ({
      id,
      name: `pipeline ${id}`,
      isDue: !halt && !this.parts.runner.environments.of(task),
      has: (entry) => entry.run === id || (task !== undefined && entry.task === task),
    }));
  }

  /** How a task that a pipeline has made is to be built, for as long as the pipeline lasts. */
  pipelineRoleOf({ id }: Task): PipelineRole | undefined {
    const { runs, launcher } = this.parts;
    const pipeline = runs.open.find(
      ({ task, steps, at }) => task === id && (steps[at]?.persona || at === steps.length),
    );
    if (!pipeline) return undefined;
    const building = { ...pipeline, at: buildAt(pipeline) };
    return {
      crewing: pipeline.crewing,
      persona: () => loadPersona(launcher.records, pipeline.steps[building.at]!.persona!),
      brief: () => stageBrief(building, WHOLE, runs.documentsOf(pipeline), []),
    };
  }

  list(): Work[] {
    const { runs, runner } = this.parts;
    for (const { id, ended } of runs.all) if (ended) runner.environments.forget(id);
    const cleanUps = leftovers(this.parts).map(
      ({ key, cleanUp }): Work => ({ key, state: { is: 'over' }, steps: { 'clean up': cleanUp }, onEnd: this.#onEnd }),
    );
    const stages = runs.open.flatMap((pipeline) => {
      const env = runner.environments.of(pipeline.id, pipeline.task);
      // The next stage would change the checkout while the last one's changes are being listed.
      if (!env || cleanUps.some(({ key }) => key === `watch ${pipeline.id}`)) return [];
      try {
        return this.#workOf(pipeline, env);
      } catch (error) {
        if (kindOf(error) !== 'outdated') this.#halt(pipeline, messageOf(error));
        return [];
      }
    });
    return [...cleanUps, ...stages];
  }

  #workOf(pipeline: Pipeline, env: Environment): Work[] {
    const { runs, members, tasks, runner } = this.parts;
    const step = pipeline.steps[pipeline.at];
    const task = runs.taskOf(pipeline);
    // While a task file is broken, the task may only be unreadable and not deleted.
    if (pipeline.task && !task && tasks.faults.length > 0) return [];
    if (pipeline.task && (!step || step.persona)) {
      if (task && !task.record.isDropped) runner.environments.offer(task.id, env);
      const next = followTask(pipeline, task, runs.documentsOf(pipeline));
      if (next !== pipeline) {
        runs.save(next);
        return [];
      }
    }
    if (pipeline.halt) return [];
    if (!step?.builds)
      return awaitedMembers(pipeline).map(({ name, part }) => this.#turnOf(pipeline, name, { part, env }));
    if (!task)
      return [this.#work(pipeline, pipeline.id, { is: 'planned' }, { 'draft task': () => this.#draft(pipeline, env) })];
    // Until the gate passes, the task loop reminds an idle worker. After that, only the document can be missing.
    const worker = members.find(workerOf(task));
    const owesDocument = task.record.status === 'review' && !pipeline.results[pipeline.at];
    if (worker && (owesDocument || (task.record.status === 'building' && worker.state !== 'idle')))
      return [this.#turnOf(pipeline, worker.name)];
    if (owesDocument && !members.roster.find(workerOf(task)))
      runs.save({ ...pipeline, results: { ...pipeline.results, [pipeline.at]: NO_DOCUMENT } });
    return [];
  }

  /** `briefing` is left out for the task's worker, which the task loop briefs. */
  #turnOf(pipeline: Pipeline, name: string, briefing?: { part: string; env: Environment }): Work {
    const { members, runner, tasks, project } = this.parts;
    const { nudgeSeconds, stageSeconds: seconds } = (tasks.repository ?? openRepository(project)).config;
    const { document } = presentStep(pipeline);
    const member = members.find(name);
    const { state, detail } = member?.info ?? {};
    // The time limit starts again when the person lets the pipeline proceed.
    const deadline = { key: `${pipeline.proceededAt}`, seconds };
    const duty = { name, key: `${pipeline.id} ${pipeline.visit}`, nudgeSeconds, deadline };
    const isBriefed = !briefing || member?.notes.get(BRIEFED_VISIT) === pipeline.visit;
    const brief = () => this.#brief(pipeline, name, briefing!.part, briefing!.env);
    const late = pipeline.results[pipeline.at] ? 'in one turn' : `and has not handed in ${document}`;
    const reminder = `Pipeline ${pipeline.id} still waits for ${document}. Give its whole text to the hand-in tool.`;
    const seat = { ...runner.seats.describe(duty), isBriefed };
    const steps: Work['steps'] = {
      summon: brief,
      brief,
      remind: () => runner.seats.remind(duty, reminder),
      'stop: idle': () =>
        this.#halt(pipeline, `${name} stopped without handing in ${document}${detail ? `: ${detail}` : ''}`),
      'stop: ended': () => this.#halt(pipeline, `${name} ended (${detail}) before its work was done`),
      'stop: overdue': () => this.#halt(pipeline, `${name} has been ${state} for over ${seconds} s, ${late}`),
    };
    return this.#work(pipeline, name, { is: 'working', seat }, steps);
  }

  #work(pipeline: Pipeline, name: string, state: WorkState, steps: Work['steps']): Work {
    const onFailure = (reason: string) => this.#halt(pipeline, reason);
    return { key: `stage ${name}`, state, steps, onFailure, onEnd: this.#onEnd };
  }

  async #draft(pipeline: Pipeline, env: Environment): Promise<void> {
    const { jobs, runs, tasks } = this.parts;
    const task = await jobs.of<typeof PIPELINE_JOBS>()('draft', { pipeline }, { env });
    tasks.reload();
    runs.save({ ...runs.get(pipeline.id), task });
  }

  /** Summons the member first, if the member is not running. */
  async #brief(pipeline: Pipeline, name: string, part: string, env: Environment): Promise<void> {
    const { runs, mail, members, settings, project } = this.parts;
    const present = members.find(name);
    const watch = needsWatching(pipeline) && (await watchFor(pipeline, project));
    if (watch) runs.save({ ...runs.get(pipeline.id), watch });
    const evidence = await evidenceFor(pipeline, env, this.parts);
    const { member, missing = [] } = present
      ? { member: present }
      : await summonStage(pipeline, name, { env, settings: settings.require() }, this.parts);
    let latest = runs.get(pipeline.id);
    if (latest.visit !== pipeline.visit || latest.ended) return;
    if (!present && (missing.length > 0 || presentStep(pipeline).lacksTools))
      latest = runs.save(withoutServers(latest, missing));
    member.notes.set(BRIEFED_VISIT, pipeline.visit);
    runs.finishing.delete(name);
    const feedback = [pipeline.feedback, ...missing].filter(Boolean).join('\n\n');
    mail.notify(name, stageBrief({ ...latest, feedback }, part, runs.documentsOf(pipeline), evidence));
  }

  #halt({ id, visit }: Pipeline, reason: string): void {
    const { runs, runner } = this.parts;
    const pipeline = runs.get(id);
    if (!runner.isStopped && pipeline.visit === visit && !pipeline.halt && !pipeline.ended)
      runs.save({ ...pipeline, halt: { reason } });
  }
}
