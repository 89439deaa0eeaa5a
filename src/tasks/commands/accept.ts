import { confirm } from '../../base/prompt.ts';
import { CONFIG_FILE } from '../../project/config/config.ts';
import { yes } from '../../protocol/params.ts';
import { escapeControls } from '../../protocol/text.ts';
import type { Repository } from '../task.ts';
import { accept, trustItemsOf, untrustedItems } from '../trust.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: "See the commands that this repository's configuration names, and let crew run them",
  topic: 'Tasks',
  params: { yes },
  examples: ['crew accept'],
  personOnly: true,

  run: trustCommands,
});

/** `crew accept`, which is also a step of `init`. */
export async function trustCommands({ yes }: { yes?: boolean }, repository: Repository) {
  const items = untrustedItems(repository);
  // Each value is shown whole and on one line, so that no part of a command can be hidden.
  const list = items
    .map(({ key, value }) => `  ${key.padEnd(13)}${escapeControls(value).replaceAll('\n', '\\n')}\n`)
    .join('');
  if (list)
    await confirm('Let crew do these as you, without asking again?', yes, `${CONFIG_FILE} asks for:\n${list}\n`);
  // The person's own commands are recorded too, so that they stay trusted after someone else changes the file.
  const values = trustItemsOf(repository).map(({ value }) => value);
  accept(repository.project, values);
  if (!list) return { value: items, note: `There is nothing to accept in ${CONFIG_FILE}.` };
  return { value: items, out: yes ? `Accepted:\n${list}` : 'Accepted.\n' };
}
