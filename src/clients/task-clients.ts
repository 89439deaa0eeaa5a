import { CrewError } from '../protocol/errors.ts';
import { BY_PERSON, BY_WORKERS_CLIENT } from '../protocol/tasks.ts';
import type { Adapter } from './adapter.ts';
import { adapterNamed, chooseAdapter, type Place } from './registry.ts';

/** The clients for a task. Code goes to a second vendor only if the person names one. Without `reviewer`, the person reviews. */
export function chooseClients(
  { client, reviewClient }: { client?: string; reviewClient?: string },
  place: Place,
): { worker: Adapter; reviewer: Adapter | undefined } {
  const worker = chooseAdapter(client, undefined, place);
  const named = (reviewClient ?? place.settings.reviewClient ?? BY_WORKERS_CLIENT).toLowerCase();
  const reviewer =
    named === BY_PERSON ? undefined : named === BY_WORKERS_CLIENT ? worker : adapterNamed(named, place.settings);
  if (worker.kind === 'shell' || reviewer?.kind === 'shell')
    throw new CrewError('A shell cannot take a task. To work on one yourself, use --no-agent.');
  return { worker, reviewer };
}
