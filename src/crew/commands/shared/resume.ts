import { adapterOf } from '../../../clients/registry.ts';
import type { Call } from '../../call.ts';
import type { RosterEntry } from '../../roster.ts';

/** A member of a task or a pipeline comes back with that work's environment, if crew still has it. */
export async function resumeMember(entry: RosterEntry, call: Call): Promise<void> {
  const { members, runner } = call.app;
  const settings = call.app.settings.require();
  const place = { env: runner.environmentOf(entry) ?? call.env, cwd: entry.cwd, settings };
  await members.summon(entry, { adapter: adapterOf(entry, settings), place, isResuming: true });
}
