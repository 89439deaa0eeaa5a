import { resolveLinks } from '../../base/inside.ts';
import type { LaunchOptions } from '../adapter.ts';
import { losesTrust } from '../worktree-settings.ts';

/** Codex trusts every worktree of a trusted repository. Told otherwise, it asks whether to open the folder without its settings. */
export async function withdrawTrust(options: LaunchOptions): Promise<void> {
  if (!(await losesTrust('codex', options))) return;
  options.ownArgs.add('-c', `projects={${JSON.stringify(resolveLinks(options.cwd))}={trust_level="untrusted"}}`);
}
