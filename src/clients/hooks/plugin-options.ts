import type { LaunchOptions } from '../adapter.ts';

const LAUNCH_FIELDS = [
  'permissions',
  'sandbox',
  'servers',
  'model',
  'effort',
  'briefingFile',
  'sharedDir',
  'filesDir',
  'relay',
] as const;

/** What a launch tells crew's plugin, which runs in the client's process. */
export interface PluginOptions extends Pick<LaunchOptions, (typeof LAUNCH_FIELDS)[number]> {
  /** The variables that the launch has changed, as they were before. */
  ownEnv: Record<string, string>;
  /** opencode runs with `--auto`, and so grants every permission at once. */
  isAuto?: boolean;
}

/** The `added` variables, and CREW_PLUGIN with the plugin's options. */
export function withPluginOptions(options: LaunchOptions, added: Record<string, string> = {}, isAuto?: boolean) {
  const changed = [...Object.keys(added), 'CREW_PLUGIN'];
  const ownEnv = Object.fromEntries(changed.map((name) => [name, options.env[name] ?? '']));
  const fields = Object.fromEntries(LAUNCH_FIELDS.map((name) => [name, options[name]]));
  return { ...added, CREW_PLUGIN: JSON.stringify({ ...fields, ownEnv, isAuto }) };
}

export function readPluginOptions(): PluginOptions {
  if (!process.env.CREW_PLUGIN) throw new Error("crew's plugin runs only in a client that crew has summoned.");
  // After an upgrade, pi loads the new extension with the options of the older launch, which may lack `servers`.
  return { servers: [], ...JSON.parse(process.env.CREW_PLUGIN) };
}
