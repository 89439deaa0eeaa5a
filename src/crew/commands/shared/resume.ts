import { adapterForCommand } from '../../../clients/programs.ts';
import { adapterNamed } from '../../../clients/registry.ts';
import type { Call } from '../../call.ts';
import type { RosterEntry } from '../../roster.ts';

/** A member of a task or a pipeline comes back with that work's environment, if the server still has it. */
export async function resumeMember(entry: RosterEntry, call: Call): Promise<void> {
  const { members, runner } = call.app;
  const settings = call.app.settings.require();
  const adapter = entry.command ? adapterForCommand(entry.command) : adapterNamed(entry.client, settings);
  const env = runner.environmentOf(entry) ?? call.env;
  await members.summon(entry, { adapter, place: { env, cwd: entry.cwd, settings }, isResuming: true });
}
