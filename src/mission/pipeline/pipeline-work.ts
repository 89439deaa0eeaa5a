import type { Member } from '../../crew/member.ts';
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
import { withoutServers } from './progress.ts';
import { awaitedMembers, buildAt, type Run, WHOLE } from './run.ts';
import type { PipelineParts } from './runs.ts';
import { summonStage } from './summon-stage.ts';
import { followTask, type PIPELINE_JOBS } from './task-loop.ts';

/** The result of a building stage whose code the person wrote by hand. */
const NO_DOCUMENT = { isPass: true, label: null, issues: [], distance: 0, files: [] };

/** The pipelines of `crew do`, as work for the runner: a list of stages, one of which may be a task. */
export class PipelineWork implements WorkSource {
  /** The `visit` for which each member was briefed. A resumed member is a new object, so it is briefed again. */
  readonly #briefed = new WeakMap<Member, number>();
  readonly #onEnd = () => void this.parts.runs.emit('change');

  constructor(private readonly parts: PipelineParts) {
    const { runs, members, runner } = parts;
    runs.on('change', runner.wake);
    members.on('released', (name) => {
      runs.finishing.delete(name);
      const run = runs.open.find((each) => !each.halt && awaitedMembers(each).some((member) => member.name === name));
      if (run && !runner.inFlight.has(`stage ${name}`)) this.#halt(run, `${name} was released`);
    });
  }

  get open(): WorkSource['open'] {
    return this.parts.runs.open.map(({ id, halt, task }) => ({
      id,
      name: `run ${id}`,
      isDue: !halt && !this.parts.runner.environments.of(task),
      has: (entry) => entry.run === id || (task !== undefined && entry.task === task),
    }));
  }

  /** How a task that a pipeline has made is to be built, for as long as the pipeline lasts. */
  pipelineRoleOf({ id }: Task): PipelineRole | undefined {
    const { runs, launcher } = this.parts;
    const run = runs.open.find(({ task, steps, at }) => task === id && (steps[at]?.persona || at === steps.length));
    if (!run) return undefined;
    const building = { ...run, at: buildAt(run) };
    return {
      crewing: run.crewing,
      persona: () => loadPersona(launcher.records, run.steps[building.at]!.persona!),
      brief: () => stageBrief(building, WHOLE, runs.documentsOf(run), []),
    };
  }

  list(): Work[] {
    const { runs, runner } = this.parts;
    for (const { id, ended } of runs.all) if (ended) runner.environments.forget(id);
    const cleanUps = leftovers(this.parts).map(
      ({ key, cleanUp }): Work => ({ key, state: { is: 'over' }, steps: { 'clean up': cleanUp }, onEnd: this.#onEnd }),
    );
    const stages = runs.open.flatMap((run) => {
      const env = runner.environments.of(run.id, run.task);
      // The next stage would change the checkout while the last one's changes are being listed.
      if (!env || cleanUps.some(({ key }) => key === `watch ${run.id}`)) return [];
      try {
        return this.#workOf(run, env);
      } catch (error) {
        if (kindOf(error) !== 'outdated') this.#halt(run, messageOf(error));
        return [];
      }
    });
    return [...cleanUps, ...stages];
  }

  #workOf(run: Run, env: Environment): Work[] {
    const { runs, members, tasks, runner } = this.parts;
    const step = run.steps[run.at];
    const task = runs.taskOf(run);
    // While a task file is broken, the task may only be unreadable and not deleted.
    if (run.task && !task && tasks.faults.length > 0) return [];
    if (run.task && (!step || step.persona)) {
      if (task && !task.record.isDropped) runner.environments.offer(task.id, env);
      const next = followTask(run, task, runs.documentsOf(run));
      if (next !== run) {
        runs.save(next);
        return [];
      }
    }
    if (run.halt) return [];
    if (!step?.builds) return awaitedMembers(run).map(({ name, part }) => this.#turnOf(run, name, { part, env }));
    if (!task) return [this.#work(run, run.id, { is: 'planned' }, { 'draft task': () => this.#draft(run, env) })];
    // Until the gate passes, the task loop reminds an idle worker. After that, only the document can be missing.
    const worker = members.find(workerOf(task));
    const owesDocument = task.record.status === 'review' && !run.results[run.at];
    if (worker && (owesDocument || (task.record.status === 'building' && worker.state !== 'idle')))
      return [this.#turnOf(run, worker.name)];
    if (owesDocument && !members.roster.find(workerOf(task)))
      runs.save({ ...run, results: { ...run.results, [run.at]: NO_DOCUMENT } });
    return [];
  }

  /** `briefing` is left out for the task's worker, which the task loop briefs. */
  #turnOf(run: Run, name: string, briefing?: { part: string; env: Environment }): Work {
    const { members, runner, tasks, project } = this.parts;
    const { nudgeSeconds, stageSeconds: seconds } = (tasks.repository ?? openRepository(project)).config;
    const { document } = run.steps[run.at]!;
    const member = members.find(name);
    const { state, detail } = member?.info ?? {};
    // The time limit starts again when the person lets the pipeline proceed.
    const deadline = { key: `${run.proceededAt}`, seconds };
    const duty = { name, key: `${run.id} ${run.visit}`, nudgeSeconds, deadline };
    const isBriefed = !briefing || Boolean(member && this.#briefed.get(member) === run.visit);
    const brief = () => this.#brief(run, name, briefing!.part, briefing!.env);
    const late = run.results[run.at] ? 'in one turn' : `and has not handed in ${document}`;
    const reminder = `Run ${run.id} still waits for ${document}. Give its whole text to the hand-in tool.`;
    const seat = { ...runner.seats.describe(duty), isBriefed };
    const steps: Work['steps'] = {
      summon: brief,
      brief,
      remind: () => runner.seats.remind(duty, reminder),
      'stop: idle': () =>
        this.#halt(run, `${name} stopped without handing in ${document}${detail ? `: ${detail}` : ''}`),
      'stop: ended': () => this.#halt(run, `${name} ended (${detail}) before its work was done`),
      'stop: overdue': () => this.#halt(run, `${name} has been ${state} for over ${seconds} s, ${late}`),
    };
    return this.#work(run, name, { is: 'working', seat }, steps);
  }

  #work(run: Run, name: string, state: WorkState, steps: Work['steps']): Work {
    return { key: `stage ${name}`, state, steps, onFailure: (reason) => this.#halt(run, reason), onEnd: this.#onEnd };
  }

  async #draft(run: Run, env: Environment): Promise<void> {
    const { jobs, runs, tasks } = this.parts;
    const task = await jobs.of<typeof PIPELINE_JOBS>()('draft', { run }, { env });
    tasks.reload();
    runs.save({ ...runs.get(run.id), task });
  }

  /** Summons the member first, if the member is not running. */
  async #brief(run: Run, name: string, part: string, env: Environment): Promise<void> {
    const { runs, mail, members, settings, project } = this.parts;
    const present = members.find(name);
    const watch = needsWatching(run) && (await watchFor(run, project));
    if (watch) runs.save({ ...runs.get(run.id), watch });
    const evidence = await evidenceFor(run, env, this.parts);
    const { member, missing = [] } = present
      ? { member: present }
      : await summonStage(run, name, { env, settings: settings.require() }, this.parts);
    let latest = runs.get(run.id);
    if (latest.visit !== run.visit || latest.ended) return;
    if (!present && (missing.length > 0 || run.steps[run.at]!.lacksTools))
      latest = runs.save(withoutServers(latest, missing));
    this.#briefed.set(member, run.visit);
    runs.finishing.delete(name);
    const feedback = [run.feedback, ...missing].filter(Boolean).join('\n\n');
    mail.notify(name, stageBrief({ ...latest, feedback }, part, runs.documentsOf(run), evidence));
  }

  #halt({ id, visit }: Run, reason: string): void {
    const { runs, runner } = this.parts;
    const run = runs.get(id);
    if (!runner.isStopped && run.visit === visit && !run.halt && !run.ended) runs.save({ ...run, halt: { reason } });
  }
}
