import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import { readText } from '../../base/files.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { LaunchContext } from '../adapter.ts';
import { mergeSettings } from '../merge-settings.ts';

const SYSTEM_DIR = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';

const list = z.optional(z.array(z.string()));
const isOn = z.optional(z.boolean());
const schema = z.looseObject({
  policyPaths: list,
  adminPolicyPaths: list,
  security: z.optional(z.looseObject({ toolSandboxing: isOn })),
  tools: z.optional(z.looseObject({ exclude: list, confirmationRequired: list })),
  ui: z.optional(z.looseObject({})),
  mcp: z.optional(z.looseObject({ allowed: list })),
  hooksConfig: z.optional(z.looseObject({ enabled: isOn, disabled: list })),
  context: z.optional(
    z.looseObject({
      includeDirectories: list,
      fileFiltering: z.optional(
        z.looseObject({ customIgnoreFilePaths: list, respectGitIgnore: isOn, respectGeminiIgnore: isOn }),
      ),
    }),
  ),
});
export type GeminiSettings = z.infer<typeof schema>;

/** The person's home. If the summoner is a Gemini member, GEMINI_CLI_HOME is that member's private home instead. */
export function personalHome(env: Environment): string {
  return env.CREW_GEMINI_HOME || env.GEMINI_CLI_HOME || env.HOME || homedir();
}

/** Expands `~` to the person's home. Gemini itself would expand it to the member's private home. */
export function fromHome(path: string, env: Environment): string {
  return path.replace(/^~(?=\/|$)/, () => personalHome(env));
}

/** The person's own settings, and those of all levels together. Throws when crew cannot work with them. */
export function readGeminiSettings({ env, cwd }: LaunchContext): { own: GeminiSettings; all: GeminiSettings } {
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_DIR, 'settings.json');
  const layers = [
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json'),
    ...[personalHome(env), cwd].map((dir) => join(dir, '.gemini', 'settings.json')),
    system,
  ].map((path) => ({ path, settings: readSettings(path) }));
  const refuse = (remedy: string) => new CrewError(`crew needs Gemini CLI's hooks to guard its writes. ${remedy}`);
  const deciding = layers.findLast(({ settings }) => settings.hooksConfig?.enabled !== undefined);
  if (deciding?.settings.hooksConfig?.enabled === false)
    throw refuse(`Turn on hooksConfig.enabled in ${deciding.path}.`);
  const listing = layers.find(({ settings }) => settings.hooksConfig?.disabled?.includes('crew'));
  if (listing) throw refuse(`Take "crew" out of hooksConfig.disabled in ${listing.path}.`);
  return { own: layers[1]!.settings, all: mergeSettings(...layers.map(({ settings }) => settings)) };
}

/** The person's own settings, for a member. `ignoreFile` is a path from its folder, and `servers` are those that crew adds. */
export function memberSettings(own: GeminiSettings, env: Environment, ignoreFile: string, servers: string[]) {
  const { context, mcp } = own;
  const filtering = context?.fileFiltering;
  const customIgnoreFilePaths = [ignoreFile, ...(filtering?.customIgnoreFilePaths ?? [])];
  const includeDirectories = context?.includeDirectories?.map((path) => fromHome(path, env));
  // The tree would have `.crew/` too, and so every member's files and every attachment, in each of a task's requests.
  const tree = env.CREW_TASK ? { includeDirectoryTree: false } : {};
  return {
    ...own,
    adminPolicyPaths: own.adminPolicyPaths?.map((path) => fromHome(path, env)),
    mcp: mcp?.allowed ? { ...mcp, allowed: [...mcp.allowed, ...servers] } : mcp,
    // crew reads the state from the title.
    ui: { ...own.ui, hideWindowTitle: false, dynamicWindowTitle: true },
    context: { ...tree, ...context, includeDirectories, fileFiltering: { ...filtering, customIgnoreFilePaths } },
  };
}

function readSettings(path: string): GeminiSettings {
  const errors: ParseError[] = [];
  const { data } = schema.safeParse(parse(readText(path) ?? '{}', errors));
  if (!data || errors.length > 0) throw new CrewError(`${path} is malformed. Run gemini to see where.`);
  return data;
}
