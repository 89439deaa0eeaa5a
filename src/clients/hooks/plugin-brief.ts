import type { LaunchOptions } from '../adapter.ts';

/** What a launch tells our plugin in the client's process. */
export interface PluginBrief
  extends Pick<
    LaunchOptions,
    'permissions' | 'unasked' | 'servers' | 'model' | 'effort' | 'briefingFile' | 'sharedDir' | 'filesDir' | 'crew'
  > {
  /** The variables that the launch has changed, as they were before. */
  ownEnv: Record<string, string>;
  /** opencode grants every permission as soon as it is asked for. */
  isAuto?: boolean;
}

/** The variables of a launch: those given, and the brief. */
export function withBrief(
  options: LaunchOptions & Pick<PluginBrief, 'isAuto'>,
  added: Record<string, string> = {},
): Record<string, string> {
  const { permissions, unasked, servers, model, effort, briefingFile, sharedDir, filesDir, crew, env } = options;
  const ownEnv = Object.fromEntries([...Object.keys(added), 'CREW_PLUGIN'].map((name) => [name, env[name] ?? '']));
  const brief: PluginBrief = {
    permissions,
    unasked,
    servers,
    model,
    effort,
    briefingFile,
    sharedDir,
    filesDir,
    crew,
    ownEnv,
    isAuto: options.isAuto,
  };
  return { ...added, CREW_PLUGIN: JSON.stringify(brief) };
}

export function readBrief(): PluginBrief {
  if (!process.env.CREW_PLUGIN) throw new Error("crew's plugin runs only in a client that crew has summoned.");
  // After an upgrade, pi loads the new extension with the brief of its older launch.
  return { servers: [], ...JSON.parse(process.env.CREW_PLUGIN) };
}
