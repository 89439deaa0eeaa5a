import type { CrewCommand } from '../../crew/crew-command.ts';
import type { MessageQueue } from '../../crew/mail/message-queue.ts';
import type { Member } from '../../crew/member.ts';
import { loadPersona } from '../../crew/records/personas.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Settings } from '../../protocol/settings.ts';
import type { Environment } from '../../protocol/wire.ts';
import { Outdated } from '../../tasks/ledger.ts';
import { Alarm } from '../../tasks/runner/alarm.ts';
import { InFlight } from '../../tasks/runner/in-flight.ts';
import { Nudges } from '../../tasks/runner/nudges.ts';
import type { Directions } from '../../tasks/runner/staff.ts';
import { StateTimer } from '../../tasks/runner/state-timer.ts';
import type { TaskWatch } from '../../tasks/runner/task-watch.ts';
import { openRepository, type Task, workerOf } from '../../tasks/task.ts';
import { stageBrief } from './briefs.ts';
import { changesSince, needsWatching, watchFor } from './checkout-watch.ts';
import { draftTask, followTask } from './code.ts';
import { evidenceFor } from './evidence.ts';
import { authorAt, withoutServers } from './progress.ts';
import { awaited, buildAt, memberName, type Run, WHOLE } from './run.ts';
import { type Staffing, summonStage } from './staff.ts';

export interface EngineParts extends Staffing {
  tasks: TaskWatch;
  mail: MessageQueue;
  command: CrewCommand;
  settings(): Settings;
  /** Of whoever last began or resumed work. Until there is one, nothing can be started. */
  env(): Environment | undefined;
}

/** Takes runs through their stages. Like the task runner, it looks at what is on disk and takes the step that is due. */
export class Engine {
  readonly #parts: EngineParts;
  readonly #steps = new InFlight();
  readonly #nudges = new Nudges();
  readonly #stateTimer = new StateTimer();
  /** The visit that each member has been briefed for. One that is resumed is a new object, and so is briefed again. */
  readonly #briefed = new WeakMap<Member, number>();
  readonly #alarm = new Alarm(() => this.#reconcile());

  constructor(parts: EngineParts) {
    this.#parts = parts;
    const soon = () => parts.runs.all.length > 0 && this.#alarm.ringIn(0);
    parts.tasks.on('read', soon);
    parts.runs.on('change', soon);
    parts.members.on('change', soon);
    parts.mail.on('change', soon);
    parts.members.on('released', (name) => {
      parts.runs.finishing.delete(name);
      const run = parts.runs.open.find((each) => !each.halt && awaited(each).some((member) => member.name === name));
      if (run && !this.#steps.has(name)) this.#halt(run, `${name} was released`);
    });
  }

  get isBusy(): boolean {
    return this.#steps.isBusy || (Boolean(this.#parts.env()) && this.#parts.runs.open.some(({ halt }) => !halt));
  }

  /** How the task runner is to treat a task that a run has made, for as long as the run lasts. */
  directionsFor({ id }: Task): Directions | undefined {
    const { runs, records } = this.#parts;
    const run = runs.open.find(({ task, steps, at }) => task === id && (steps[at]?.persona || at === steps.length));
    if (!run) return undefined;
    const building = { ...run, at: buildAt(run) };
    return {
      crewing: run.crewing,
      persona: () => loadPersona(records, run.steps[building.at]!.persona!),
      brief: () => stageBrief(building, WHOLE, runs.documentsOf(run), []),
    };
  }

  stop(): void {
    this.#alarm.stop();
  }

  #reconcile(): void {
    this.#alarm.reset();
    this.#releaseFinished();
    for (const run of this.#parts.runs.all) this.#endWatch(run);
    if (!this.#parts.env()) return;
    for (const run of this.#parts.runs.open) {
      try {
        this.#tend(run);
      } catch (error) {
        if (!(error instanceof Outdated)) this.#halt(run, messageOf(error));
      }
    }
  }

  #tend(run: Run): void {
    const { runs, members, project, tasks } = this.#parts;
    const step = run.steps[run.at];
    const task = runs.taskOf(run);
    // While a file is broken, a task may be missing that is not gone.
    if (run.task && !task && tasks.faults.length > 0) return;
    if (run.task && (!step || step.persona)) {
      const next = followTask(run, task, runs.documentsOf(run));
      if (next !== run) {
        runs.save(next);
        return;
      }
    }
    if (run.halt) return;
    if (!step?.builds) for (const { name, part } of awaited(run)) this.#tendMember(run, name, part);
    else if (!task)
      this.#take(run.id, run, async () => {
        const { id } = await draftTask(run, project, runs.documentsOf(run));
        tasks.reload();
        runs.save({ ...runs.get(run.id), task: id });
      });
    else {
      const worker = members.find(workerOf(task));
      // Until the gate has passed, it is the task runner that reminds an idle one. Then only its document can be missing.
      const owesDocument = task.record.status === 'review' && !run.results[run.at];
      if (worker && (owesDocument || (task.record.status === 'building' && worker.state !== 'idle')))
        this.#watch(run, worker);
      else if (owesDocument && !members.roster.find(workerOf(task)))
        runs.save({ ...run, results: { ...run.results, [run.at]: NO_DOCUMENT } });
    }
  }

  #tendMember(run: Run, name: string, part: string): void {
    const { members } = this.#parts;
    const member = members.find(name);
    if (this.#steps.has(name) || this.#steps.has(`watch ${run.id}`) || (!member && members.roster.find(name))) return;
    if (member && (member.state === 'exited' || this.#briefed.get(member) === run.visit)) this.#watch(run, member);
    else this.#brief(run, name, part, member);
  }

  #brief(run: Run, name: string, part: string, member: Member | undefined): void {
    this.#take(name, run, async () => {
      const { runs, mail, settings, env, project } = this.#parts;
      const watch = needsWatching(run) && (await watchFor(run, project));
      if (watch) runs.save({ ...runs.get(run.id), watch });
      const evidence = await evidenceFor(run, this.#parts);
      const { member: ready, missing = [] } = member
        ? { member }
        : await summonStage(run, name, { env: env()!, settings: settings() }, this.#parts);
      let latest = runs.get(run.id);
      if (latest.visit !== run.visit || latest.ended) return;
      if (!member && (missing.length > 0 || run.steps[run.at]!.lacksTools))
        latest = runs.save(withoutServers(latest, missing));
      this.#briefed.set(ready, run.visit);
      runs.finishing.delete(name);
      const feedback = [run.feedback, ...missing].filter(Boolean).join('\n\n');
      mail.notify(name, stageBrief({ ...latest, feedback }, part, runs.documentsOf(run), evidence));
    });
  }

  /** A stage that crashes, stalls or writes nothing halts the run. One that waits for the person or a limit does not. */
  #watch(run: Run, member: Member): void {
    const { mail, project, tasks } = this.#parts;
    const { name, state, detail } = member.info;
    const { document } = run.steps[run.at]!;
    const { nudgeSeconds, stageSeconds } = (tasks.repository ?? openRepository(project)).config;
    // A turn that the person lets go on gets its time afresh.
    const left = stageSeconds * 1000 - this.#stateTimer.lengthOf(member, String(run.proceededAt));
    if (state === 'blocked' || state === 'limited' || (state === 'idle' && mail.isDelivering(member))) return;
    if (state === 'exited') this.#halt(run, `${name} ended (${detail}) before its work was done`);
    else if (state === 'idle') this.#nudge(run, member, nudgeSeconds);
    else if (left > 0) this.#alarm.ringIn(left);
    else
      this.#halt(
        run,
        `${name} has been ${state} for over ${stageSeconds} s, ${run.results[run.at] ? 'in one turn' : `and has not handed in ${document}`}`,
      );
  }

  #nudge(run: Run, member: Member, seconds: number): void {
    const { name, detail } = member.info;
    const { document } = run.steps[run.at]!;
    const nudge = this.#nudges.next(member, { key: `${run.id} ${run.visit}`, seconds });
    if (typeof nudge === 'number') this.#alarm.ringIn(nudge);
    else if (nudge === 'give up')
      this.#halt(run, `${name} stopped without handing in ${document}${detail ? `: ${detail}` : ''}`);
    else
      this.#parts.mail.notify(
        name,
        `Run ${run.id} still waits for ${document}. Give its whole text to the hand-in tool.`,
      );
  }

  /** Once nobody is left who could run a command in the checkout, says what has changed there. */
  #endWatch(run: Run): void {
    const { runs, members, project } = this.#parts;
    const { id, watch } = run;
    const mayWrite = members.roster.entries.some((entry) => entry.run === id && entry.permissions !== 'read-only');
    if (!watch || needsWatching(run) || mayWrite) return;
    this.#take(`watch ${id}`, undefined, async () => {
      const note = await changesSince(watch, project).catch(messageOf);
      const latest = runs.get(id);
      runs.save({ ...latest, watch: undefined, ...(note && { notes: [...latest.notes, note], isSeen: undefined }) });
    });
  }

  /** A member goes when its stage is over, unless its document is being challenged. */
  #releaseFinished(): void {
    const { members, runs } = this.#parts;
    const wanted = runs.open.flatMap((run) => {
      const isChallenged = run.steps[run.at]?.judge === 'challenge';
      return [
        ...awaited(run).map(({ name }) => name),
        ...(isChallenged ? [memberName(run), memberName(run, authorAt(run))] : []),
      ];
    });
    const isFinishing = (name: string) => runs.finishing.has(name) && members.find(name)?.state === 'working';
    for (const entry of members.roster.entries.filter(
      ({ run, name }) => run && !wanted.includes(name) && !isFinishing(name),
    ))
      this.#take(entry.name, undefined, () => this.#parts.mail.dismiss(entry));
  }

  /** One step of a kind at a time. A step that fails halts its run, with the reason. */
  #take(key: string, run: Run | undefined, step: () => Promise<unknown>): void {
    this.#steps.take(key, step, {
      onFailure: run && ((error) => this.#halt(run, messageOf(error))),
      onEnd: () => this.#parts.runs.emit('change'),
    });
  }

  #halt({ id, visit }: Run, reason: string): void {
    const run = this.#parts.runs.get(id);
    if (!this.#alarm.isStopped && run.visit === visit && !run.halt && !run.ended)
      this.#parts.runs.save({ ...run, halt: { reason } });
  }
}

/** For code that the person built by hand. */
const NO_DOCUMENT = { isPass: true, label: null, issues: [], distance: 0, files: [] };
