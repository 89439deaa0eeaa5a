// The command `begin`, which only crew's own processes call.
import { type Call, callerOf, isConfined, requirePerson } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { oneLine, plainText } from '../../protocol/text.ts';
import { loadModes, modeNamed } from '../modes/modes.ts';
import { seemsToHaveInterface } from '../modes/route.ts';
import { Documents, folderFor } from '../pipeline/documents.ts';
import type { PipelineParts } from '../pipeline/runs.ts';
import { stepsOf } from '../pipeline/steps.ts';
import { requireTaskLoop } from '../pipeline/task-loop.ts';
import { checkClients, drivePipeline, requestParams } from './shared/pipelines.ts';

export default serverCommand({
  summary: 'Begin a pipeline in a mode',
  params: requestParams,
  server: 'start',

  async run({ request, mode: name = '', iterations, ...crewing }, call: Call<PipelineParts>) {
    const { app, actor, member } = call;
    const { project, runs } = app;
    const mode = modeNamed(loadModes(project), name);
    const maxIterations = iterations ?? mode.iterations;
    if (!Number.isInteger(maxIterations) || maxIterations < 1 || maxIterations > LIMITS.iterations)
      throw new CrewError(`A pipeline takes from 1 to ${LIMITS.iterations} iterations.`);
    if (actor.kind !== 'person' && (crewing.permissions || !callerOf(call).mayStaff))
      throw new CrewError(
        'Its stages would get more permissions than you have, or you set their permissions. Ask the person to begin it.',
        'failed',
      );
    if (mode.personOnly) requirePerson(call, `take "${oneLine(request, 80)}" through the ${mode.name} mode`);
    if (crewing.permissions === 'read-only')
      throw new CrewError('Stages that only read are read-only anyway. Choose strict, normal or trust for the others.');
    const steps = stepsOf(mode, app.launcher.records);
    const cwd = member?.entry.cwd ?? call.cwd;
    // If an agent names no client, the stages run on that agent's own client.
    if (isConfined(call) && !app.settings.current.forcedClient) crewing.client ??= member!.adapter.name;
    checkClients(call, crewing);
    // Check this now, before any tokens are spent on planning.
    if (mode.stages.some(({ builds }) => builds)) requireTaskLoop(project);
    const taken = runs.all.map((pipeline) => pipeline.folder);
    const folder = folderFor(project, mode, request, taken);
    const other = runs.open.find((pipeline) => pipeline.folder === folder)?.id;
    if (other)
      throw new CrewError(`Pipeline ${other} is using ${folder}. Let it finish, or: crew abandon ${other}`, 'failed');
    new Documents(project, { folder }).clear();
    const pipeline = runs.save({
      id: runs.nextId,
      request: plainText(request),
      mode: mode.name,
      guidance: mode.guidance,
      folder,
      cwd,
      crewing,
      steps,
      maxIterations,
      startedAt: Date.now(),
      hasInterface: seemsToHaveInterface(request),
      at: 0,
      visit: 0,
      iteration: 0,
      fruitless: 0,
      refusals: 0,
      handedIn: {},
      results: {},
      revisions: {},
      notes: [],
    });
    return drivePipeline(pipeline, call);
  },
});
