import { accept, openDemands } from '../../core/config/acceptance.ts';
import { CONFIG_FILE } from '../../core/config/config.ts';
import type { Args } from '../../protocol/operations.ts';
import { escapeControls } from '../../protocol/text.ts';
import type { Outcome } from '../outcome.ts';
import { confirm } from '../who.ts';
import type { Context } from './context.ts';

/** `crew accept`. Each value is shown whole and on one line, so that no part of it can hide. */
export async function acceptDemands({ yes }: Args<'accept'>, context: Context): Promise<Outcome> {
  const demands = openDemands(context);
  if (demands.length === 0) return { value: demands, note: `There is nothing to accept in ${CONFIG_FILE}.` };
  const list = demands
    .map(({ key, value }) => `  ${key.padEnd(13)}${escapeControls(value).replaceAll('\n', '\\n')}\n`)
    .join('');
  await confirm('Let crew do these as you, without asking again?', yes, `${CONFIG_FILE} asks for:\n${list}\n`);
  accept(
    context.project,
    demands.map(({ value }) => value),
  );
  return { value: demands, out: yes ? `Accepted:\n${list}` : 'Accepted.\n' };
}
