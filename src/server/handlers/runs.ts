import { chooseClients } from '../../clients/task-clients.ts';
import { loadModes, modeNamed } from '../../mission/modes/modes.ts';
import { seemsToHaveInterface } from '../../mission/modes/route.ts';
import { requireTaskLoop } from '../../mission/pipeline/code.ts';
import { Documents, folderFor } from '../../mission/pipeline/documents.ts';
import { handIn } from '../../mission/pipeline/hand-in.ts';
import { begin, proceed } from '../../mission/pipeline/progress.ts';
import { awaited, mayOverrule } from '../../mission/pipeline/run.ts';
import { SECOND_OPINION, stepsOf } from '../../mission/pipeline/steps.ts';
import { CrewError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { plainText } from '../../protocol/text.ts';
import type { Call, Handlers } from '../call.ts';

export const runHandlers = {
  async begin({ request, mode: name = '', iterations, ...crewing }, call) {
    const { app, actor, member } = call;
    const { project, runs } = app;
    const mode = modeNamed(loadModes(project), name);
    const maxIterations = iterations ?? mode.iterations;
    if (!Number.isInteger(maxIterations) || maxIterations < 1 || maxIterations > LIMITS.iterations)
      throw new CrewError(`A run takes from 1 to ${LIMITS.iterations} iterations.`);
    if (actor.kind !== 'person' && (crewing.permissions || !(await call.run('whoami', {})).mayStaff))
      throw new CrewError(
        'Its stages would get more permissions than you have, or you chose theirs. Ask the person to begin it.',
        'failed',
      );
    if (crewing.permissions === 'read-only')
      throw new CrewError('Stages that only read are read-only anyway. Choose strict, normal or trust for the others.');
    const steps = stepsOf(mode, app.launcher.records);
    const cwd = member?.entry.cwd ?? call.cwd;
    checkClients(call, crewing);
    // Now, rather than after the planning has been paid for.
    if (mode.stages.some(({ builds }) => builds)) requireTaskLoop(project);
    const folder = folderFor(
      project,
      mode,
      request,
      runs.all.map((run) => run.folder),
    );
    const rival = runs.open.find((run) => run.folder === folder);
    if (rival)
      throw new CrewError(`Run ${rival.id} is using ${folder}. Let it finish, or: crew abandon ${rival.id}`, 'failed');
    new Documents(project, { folder }).clear();
    const driven = drive(call);
    const run = runs.save({
      ...{ id: runs.nextId, request: plainText(request), mode: mode.name, folder, cwd, crewing, steps, maxIterations },
      ...{
        startedAt: Date.now(),
        hasInterface: seemsToHaveInterface(request),
        at: 0,
        visit: 0,
        iteration: 0,
        fruitless: 0,
      },
      ...{ handedIn: {}, refusals: 0, results: {}, revisions: {}, notes: [] },
    });
    await driven;
    return runs.describe(run);
  },

  runs({ run: name }, { app: { runs }, actor }) {
    if (name === undefined) return runs.all.map((run) => runs.describe(run));
    const run = runs.get(name);
    if (run.ended && !run.isSeen && actor.kind === 'person') runs.save({ ...run, isSeen: true });
    return runs.report(run);
  },

  'hand-in'({ document: text }, { app, actor, member }) {
    if (actor.kind !== 'member') throw new CrewError("Only a run's own member hands in its document.", 'failed');
    const { run, document, label } = handIn(app.runs, member!.entry, { document: text });
    return { run: run.id, document, result: label, isBuilder: Boolean(member!.entry.task) };
  },

  async proceed({ run: name, message = '', accept = false }, call) {
    const { runs, members, mail } = call.app;
    const run = runs.get(name);
    if (!run.halt) throw new CrewError(`Run ${run.id} has not halted: ${runs.describe(run).note}.`, 'failed');
    if (accept && !mayOverrule(run))
      throw new CrewError('--accept overrules a challenger or a low score, and neither has halted this run.');
    // A stage is tried again by a fresh member. The task's worker keeps its conversation.
    for (const entry of awaited(run).flatMap((each) => members.roster.find(each.name) ?? [])) await mail.dismiss(entry);
    const worker = members.roster.entries.find(({ task, round }) => run.task && task === run.task && !round);
    if (worker) await call.run('resume', { name: worker.name });
    const next = runs.save({ ...proceed(runs.get(name), plainText(message).trim(), accept), proceededAt: Date.now() });
    if (worker && message && next.steps[next.at]?.builds) mail.notify(worker.name, `The person says: ${message}`);
    await drive(call);
    return runs.describe(next);
  },

  abandon({ run: name }, { app: { runs } }) {
    const run = runs.get(name);
    if (run.ended) throw new CrewError(`Run ${run.id} has ended already: ${run.ended}.`, 'failed');
    const notes = run.task
      ? [...run.notes, `Task ${run.task} goes on as an ordinary task, unless you drop it.`]
      : run.notes;
    return runs.describe(runs.save({ ...run, notes, halt: undefined, ended: 'abandoned', isSeen: true }));
  },

  async 'second-opinion'({ run: name, client }, call) {
    const { runs } = call.app;
    const run = runs.get(name);
    if (!run.ended) throw new CrewError(`Run ${run.id} has not ended: ${runs.describe(run).note}.`, 'failed');
    const later = runs.all.findLast(({ folder }) => folder === run.folder)!;
    if (later !== run)
      throw new CrewError(`Run ${later.id} has used ${run.folder} since. Ask about that one.`, 'failed');
    const crewing = { ...run.crewing, reviewClient: client ?? run.crewing.reviewClient };
    checkClients(call, crewing);
    const steps = [...run.steps.filter(({ persona }) => persona), SECOND_OPINION];
    const { [steps.length - 1]: _, ...results } = run.results;
    const next = runs.save(
      begin({ ...run, steps, results, crewing, ended: undefined, isSeen: undefined }, steps.length - 1),
    );
    await drive(call);
    return runs.describe(next);
  },
} satisfies Partial<Handlers>;

/** An unknown client is refused before anything is begun. */
function checkClients({ app, member, env, cwd }: Call, crewing: { client?: string; reviewClient?: string }): void {
  chooseClients(crewing, { env: member?.env ?? env, cwd, settings: app.settings.require() });
}

function drive({ app, member, env }: Call): Promise<void> {
  return app.runner.drive(member?.env ?? env);
}
