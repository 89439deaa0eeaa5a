// Reads the layers of Claude Code's settings, and checks that they let crew's hooks run.
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../../base/attempt.ts';
import { namesIn, readText } from '../../base/files.ts';
import { parseLooseJson } from '../../base/json.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import type { LaunchContext } from '../adapter.ts';
import { mergeSettings } from '../merge-settings.ts';
import type { OwnArgs } from '../own-args.ts';

const MANAGED_DIR = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
const WITHOUT_HOOKS = { '--bare': 'CLAUDE_CODE_SIMPLE', '--safe-mode': 'CLAUDE_CODE_SAFE_MODE' };

const rules = z.optional(z.array(z.string()));
const table = z.optional(z.record(z.string(), z.unknown()));
const schema = z.looseObject({
  permissions: z.optional(z.looseObject({ deny: rules, ask: rules })),
  sandbox: z.optional(z.looseObject({ enabled: z.optional(z.boolean()) })),
  env: table,
  enabledPlugins: table,
  hooks: z.optional(z.record(z.string(), z.array(z.looseObject({ hooks: z.array(z.looseObject({})) })))),
});
export type ClaudeSettings = z.infer<typeof schema>;

export interface Layer {
  source: 'user' | 'project' | 'local' | 'flag' | 'managed';
  /** The layer's file, for messages. */
  label: string;
  /** The folder that a rule's path is relative to, if that path begins with one slash. */
  anchor: string;
  /** Undefined when the file is malformed, which Claude Code reports itself. */
  settings: ClaudeSettings | undefined;
}

export const claudeHome = (env: LaunchContext['env']) =>
  env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude');

/** Every layer of settings for a session in `cwd`, the weakest first. `flag` is the person's own `--settings`. */
export function layersOf({ env, cwd, root }: LaunchContext, flag: Layer | undefined): Layer[] {
  const userDir = claudeHome(env);
  const dropIns = join(MANAGED_DIR, 'managed-settings.d');
  const dropInNames = (attempt(() => namesIn(dropIns)) ?? []).filter((name) => name.endsWith('.json')).sort();
  const managed = [join(MANAGED_DIR, 'managed-settings.json'), ...dropInNames.map((name) => join(dropIns, name))];
  return [
    layerAt('user', join(userDir, 'settings.json'), userDir),
    ...projectLayers(cwd),
    // In a worktree or a subfolder, Claude Code also reads the main checkout's local settings.
    ...(cwd === root ? [] : projectLayers(root).slice(1)),
    ...(flag ? [flag] : []),
    ...managed.map((file) => layerAt('managed', file, cwd)),
  ];
}

export function projectLayers(dir: string): Layer[] {
  return [
    layerAt('project', join(dir, '.claude', 'settings.json'), dir),
    layerAt('local', join(dir, '.claude', 'settings.local.json'), dir),
  ];
}

/** Claude Code takes only the last `--settings`, so the person's must be merged into crew's. */
export function takeFlagLayer(ownArgs: OwnArgs, cwd: string): Layer | undefined {
  const value = ownArgs.take('--settings').at(-1);
  if (value === undefined) return undefined;
  const file = value.trimStart().startsWith('{') ? undefined : resolve(cwd, value);
  try {
    const text = file ? readText(file) : value;
    if (text === undefined) throw new Error('there is no such file');
    const { data: settings } = schema.safeParse(parseLooseJson(text) ?? {});
    if (!settings) throw new Error('they do not have the form of settings');
    return { source: 'flag', label: file ?? 'your --settings', anchor: file ? dirname(file) : cwd, settings };
  } catch (error) {
    throw new CrewError(`Cannot use ${file ?? 'the --settings'} in your command for claude: ${messageOf(error)}.`);
  }
}

/** Throws when crew's hooks cannot run, or only together with hooks that the person has switched off. */
export function requireClaudeHooks({ env, ownArgs }: LaunchContext, layers: Layer[]): void {
  const refuse = (remedy: string) => new CrewError(`crew needs Claude Code's hooks to guard its writes. ${remedy}`);
  const all = mergeSettings<ClaudeSettings>({ env }, ...layers.map(({ settings = {} }) => settings));
  for (const [flag, variable] of Object.entries(WITHOUT_HOOKS)) {
    if (ownArgs.has(flag)) throw refuse(`Take ${flag} out of clients.claude.command.`);
    if (/^(1|true|yes|on)$/i.test(String(all.env?.[variable]))) throw refuse(`Unset ${variable}.`);
  }
  for (const key of ['disableAllHooks', 'allowManagedHooksOnly']) {
    const managed = layers.findLast(({ source, settings }) => source === 'managed' && settings?.[key] !== undefined);
    if (managed?.settings?.[key] === true)
      throw refuse(`${managed.label} sets ${key}. Ask your administrator, or use another client.`);
  }
  const switchedOff = layers.findLast(({ source, settings }) => source !== 'project' && settings?.disableAllHooks);
  if (all.disableAllHooks && switchedOff && layers.some(hasOtherHooks))
    throw refuse(
      `${switchedOff.label} sets disableAllHooks, and turning them on would run your other hooks too. Remove that setting.`,
    );
}

function hasOtherHooks({ source, settings: { hooks = {}, enabledPlugins = {} } = {} }: Layer): boolean {
  if (source === 'managed') return false;
  const handlers = Object.values(hooks).flatMap((groups) => groups.flatMap((group) => group.hooks));
  return (
    handlers.some(({ command }) => !/\bcrew hook (scope|office)\b/.test(String(command))) ||
    Object.entries(enabledPlugins).some(([name, isOn]) => isOn && !name.startsWith('crew@'))
  );
}

function layerAt(source: Layer['source'], file: string, anchor: string): Layer {
  const settings = attempt(() => schema.parse(parseLooseJson(readText(file) ?? '') ?? {}));
  return { source, label: file, anchor, settings };
}
