import type { Adapter } from '../../clients/adapter.ts';
import type { Place } from '../../clients/registry.ts';
import { chooseClients } from '../../clients/task-clients.ts';
import type { Member } from '../../crew/member.ts';
import type { Members } from '../../crew/members.ts';
import type { Persona } from '../../crew/records/personas.ts';
import type { Config } from '../../project/config/shape.ts';
import { RUNNER } from '../../protocol/members.ts';
import type { Settings } from '../../protocol/settings.ts';
import { reviewerName, type TaskRecord } from '../../protocol/tasks.ts';
import { worktreeOf } from '../gate/scope.ts';
import { type Task, workerOf } from '../task.ts';

/** For a task that a pipeline has made. Its worker is a persona with a document to hand in, and its review is the pipeline's. */
export interface PipelineRole {
  crewing: TaskRecord['crewing'];
  persona(): Persona;
  brief(): string;
}

type Origin = Omit<Place, 'cwd'>;
/** Reviewers are short-lived, so they do not take the slots that have a number key. */
const FIRST_UNKEYED_SLOT = 10;

/** The configuration's models are Claude Code's. For another client, the person's settings say what a tier means. */
export function modelFor(
  { name }: Adapter,
  tier: string | undefined,
  settings: Settings,
  config: Config,
): string | undefined {
  const fromConfig = name === 'claude' && tier ? (config.models[tier] ?? tier) : undefined;
  return settings.clients[name]?.models?.[tier ?? 'default'] ?? fromConfig;
}

/** Starts a task's worker, or the reviewer of its open round. */
export function summonFor(task: Task, members: Members, origin: Origin, directions?: PipelineRole): Promise<Member> {
  const { id, record, terms, config } = task;
  const isReviewer = record.status === 'review';
  const place = { ...origin, cwd: worktreeOf(task) };
  const crewing = { ...directions?.crewing, ...record.crewing };
  const persona = directions?.persona();
  const adapter = chooseClients(crewing, place)[isReviewer ? 'reviewer' : 'worker']!;
  const model = modelFor(adapter, terms.model ?? persona?.tier, origin.settings, config);
  return members.summon(
    {
      name: isReviewer ? reviewerName(id, record.rounds) : workerOf(task),
      client: adapter.name,
      cwd: place.cwd,
      model,
      persona: persona?.name,
      summonedBy: RUNNER.name,
      task: id,
      round: isReviewer ? record.rounds : undefined,
      port: record.port,
      permissions: isReviewer ? 'read-only' : (crewing.permissions ?? origin.settings.permissions),
    },
    { adapter, place, isResuming: false, firstSlot: isReviewer ? FIRST_UNKEYED_SLOT : 1 },
  );
}
