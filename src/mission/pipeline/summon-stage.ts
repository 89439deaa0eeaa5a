// Starts the member of a pipeline's stage, with its client, model and permissions.
import type { Place } from '../../clients/registry.ts';
import { chooseClients } from '../../clients/task-clients.ts';
import type { Member } from '../../crew/member.ts';
import { missingServers } from '../../crew/persona-servers.ts';
import { loadPersona } from '../../crew/records/personas.ts';
import { RUNNER } from '../../protocol/members.ts';
import { modelFor } from '../../tasks/runner/summon.ts';
import { openRepository } from '../../tasks/task.ts';
import { isCheck, type Pipeline, presentStep } from './pipeline.ts';
import type { PipelineParts } from './runs.ts';

/** `missing` tells of its persona's MCP servers that it did not get. */
export async function summonStage(
  pipeline: Pipeline,
  name: string,
  origin: Omit<Place, 'cwd'>,
  { project, runs, members, launcher: { records } }: PipelineParts,
): Promise<{ member: Member; missing: string[] }> {
  const step = presentStep(pipeline);
  const persona = step.persona === undefined ? undefined : loadPersona(records, step.persona);
  const place = { ...origin, cwd: ((isCheck(pipeline) || !persona) && runs.checkoutOf(pipeline)) || pipeline.cwd };
  const { worker, reviewer = worker } = chooseClients(
    { ...pipeline.crewing, client: pipeline.crewing.client ?? origin.settings.forcedClient ?? persona?.client },
    place,
  );
  // A stage that judges another member's work runs on the client that the person chose for reviews.
  const adapter = step.judge === 'challenge' || step.isReview || !persona ? reviewer : worker;
  const tuning = (persona?.client ?? adapter.name) === adapter.name ? persona : undefined;
  const task = isCheck(pipeline) ? runs.taskOf(pipeline) : undefined;
  const member = await members.summon(
    {
      name,
      client: adapter.name,
      cwd: place.cwd,
      persona: persona?.name,
      run: pipeline.id,
      summonedBy: RUNNER.name,
      model: tuning?.model ?? modelFor(adapter, persona?.tier, origin.settings, openRepository(project).config),
      effort: tuning?.effort,
      permissions: step.access === 'read' ? 'read-only' : (pipeline.crewing.permissions ?? origin.settings.permissions),
      port: task?.record.port,
    },
    { adapter, place, isResuming: false },
  );
  return { member, missing: persona ? missingServers(persona, adapter, place, member.entry.permissions) : [] };
}
