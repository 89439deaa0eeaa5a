import { confirm } from '../../base/prompt.ts';
import { CONFIG_FILE } from '../../project/config/config.ts';
import { yes } from '../../protocol/params.ts';
import type { Repository } from '../task.ts';
import { accept, demandsOf, listDemands, openDemands } from '../trust.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: "See the commands that this repository's configuration names, and let crew run them",
  topic: 'Tasks',
  params: { yes },
  examples: ['crew accept'],
  personOnly: true,

  run: acceptDemands,
});

/** `crew accept`, which is also a step of `init`. */
export async function acceptDemands({ yes }: { yes?: boolean }, repository: Repository) {
  const demands = openDemands(repository);
  const list = listDemands(demands);
  if (list)
    await confirm('Let crew do these as you, without asking again?', yes, `${CONFIG_FILE} asks for:\n${list}\n`);
  // The person's own as well, which then outlast someone else's change to the file.
  accept(
    repository.project,
    demandsOf(repository).map(({ value }) => value),
  );
  if (!list) return { value: demands, note: `There is nothing to accept in ${CONFIG_FILE}.` };
  return { value: demands, out: yes ? `Accepted:\n${list}` : 'Accepted.\n' };
}
