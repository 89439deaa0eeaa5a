// Chooses the clients for a task's worker and reviewer.

import { join } from 'node:path';
import * as z from 'zod/mini';
import { Stored } from '../../../base/stored.ts';
import { chooseClients } from '../../../clients/task-clients.ts';
import type { Project } from '../../../project/project.ts';
import { readSettings, settingsFiles } from '../../../project/settings.ts';
import { kindOf } from '../../../protocol/errors.ts';
import { client } from '../../../protocol/params.ts';
import { BY_PERSON, type Card, type TaskRecord } from '../../../protocol/tasks.ts';
import type { Task } from '../../task.ts';

const optionalText = z.optional(z.string());
/** The part of a pipeline's record that says who is to build its task. */
const RUNS = z.array(
  z.object({ task: optionalText, crewing: z.object({ client: optionalText, reviewClient: optionalText }) }),
);

type Clients = NonNullable<Card['clients']>;

/** The clients that a task would get if it were run from here. Throws if there is none. */
export function plannedClients({ id, project, record }: Task): Clients {
  const runs = new Stored(join(project.stateDir, 'runs.json'), RUNS, [], { isDisposable: true }).value;
  return clientsFor(project, { ...runs.findLast(({ task }) => task === id)?.crewing, ...record.crewing });
}

export function clientsFor(project: Project, named: { client?: string; reviewClient?: string }): Clients {
  const { env } = process;
  const settings = readSettings(settingsFiles(project, env));
  const { worker, reviewer } = chooseClients(named, { env, cwd: project.root, settings });
  return { worker: worker.name, reviewer: reviewer?.name ?? BY_PERSON };
}

/** Chooses only a reviewer, for work that is built already. If no agent client is installed, the person reviews. */
export function crewingFor(project: Project, reviewClient?: string, client?: string): TaskRecord['crewing'] {
  if (reviewClient?.toLowerCase() === BY_PERSON) return { reviewClient: BY_PERSON };
  try {
    return { reviewClient: clientsFor(project, { client, reviewClient }).reviewer };
  } catch (error) {
    if (reviewClient || kindOf(error) !== 'unreachable') throw error;
    return { reviewClient: BY_PERSON };
  }
}

export const reviewClient = {
  ...client,
  help: "The reviewers' client, or person for yourself; the workers' by default",
} as const;
