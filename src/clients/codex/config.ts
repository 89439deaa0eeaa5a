// Reads Codex's settings by asking Codex, since they come in layers from TOML files, flags and an organisation.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { version } from '../../../package.json';
import { attempt } from '../../base/attempt.ts';
import { findProgram } from '../../base/executables.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { LaunchOptions } from '../adapter.ts';
import { mergeSettings } from '../merge-settings.ts';

const ANSWER_MS = 30_000;

type Access = 'read' | 'write' | 'deny' | 'none';
export interface PermissionProfile {
  extends?: string;
  /** By path or glob. A table holds paths below its key, and a number is a limit. */
  filesystem?: Record<string, Access | number | Record<string, Access>>;
}

export interface CodexSettings {
  developer_instructions?: string;
  sandbox_mode?: string;
  /** A table chooses which kinds of request are refused unasked. */
  approval_policy?: string | object;
  default_permissions?: string;
  permissions?: Record<string, PermissionProfile>;
  features?: { hooks?: boolean; codex_hooks?: boolean };
  hooks?: Record<string, unknown>;
}

export interface CodexConfig {
  settings: CodexSettings;
  /** The hooks from the person's own `-c` flags, which crew's flags would replace. */
  flagHooks: Record<string, unknown>;
  /** If the person has switched hooks off, the keys of their hooks. These must stay off when crew switches hooks on. */
  disabledHooks: string[];
}

interface Layer {
  name: { type: string; dotCodexFolder?: string };
  config: CodexSettings;
  disabledReason?: string;
}
type Question = [method: string, params?: object];

const NO_SETTINGS: CodexConfig = { settings: {}, flagHooks: {}, disabledHooks: [] };

export const codexHome = (env: Environment): string => env.CODEX_HOME || join(env.HOME || homedir(), '.codex');

/** The settings that Codex would have without crew. Throws when crew's hooks could not run. */
export async function readCodexConfig(options: LaunchOptions, profile: string | undefined): Promise<CodexConfig> {
  const { env, cwd, filesDir, ownArgs } = options;
  const home = codexHome(env);
  const places = [join(home, 'config.toml'), join(home, 'managed_config.toml'), '/etc/codex'];
  // A project's settings count only once the person's file trusts that project.
  if (!profile && ownArgs.rest.length === 0 && !places.some(existsSync)) return NO_SETTINGS;
  const read = (dir: string): Question => ['config/read', { cwd: dir, includeLayers: true }];
  const questions: Question[] = [['configRequirements/read'], read(cwd)];
  // app-server takes no --profile, so the profile's file is given to it as a project's settings.
  const profileFile = join(home, `${profile}.config.toml`);
  const profileDir = join(filesDir, 'codex-profile', '.codex');
  if (profile && existsSync(profileFile)) {
    mkdirSync(profileDir, { recursive: true });
    copyFileSync(profileFile, join(profileDir, 'config.toml'));
    questions.push(read(join(profileDir, '..')));
  }
  const answers = await askCodex(options, ownArgs.rest, questions).catch((error) => {
    if (!existsSync(join(home, 'config.toml'))) return undefined;
    throw new CrewError(
      `Cannot read your settings from codex app-server, so crew cannot apply them: ${messageOf(error)}`,
    );
  });
  if (!answers) return NO_SETTINGS;

  const [{ requirements }, ...reads] = answers as [
    { requirements?: { allowManagedHooksOnly?: boolean } },
    ...{ layers: Layer[] }[],
  ];
  if (requirements?.allowManagedHooksOnly)
    throw withoutHooks('Your organisation allows only its own. Ask your administrator, or use another client.');
  const ofProfile = reads[1]?.layers.find(({ name }) => name.dotCodexFolder === profileDir)?.config ?? {};
  const layers = reads[0]!.layers.filter(({ disabledReason }) => !disabledReason).reverse();
  const settings = mergeSettings(
    ...layers.flatMap(({ name, config }) => (name.type === 'user' ? [config, ofProfile] : config)),
  );
  const flagHooks = layers.find(({ name }) => name.type === 'sessionFlags')?.config.hooks ?? {};
  const { config } = reads[0] as { config?: CodexSettings };
  const isOff = [settings, config].some((each) => (each?.features?.hooks ?? each?.features?.codex_hooks) === false);
  return { settings, flagHooks, disabledHooks: isOff ? await hooksIfEnabled(options) : [] };
}

async function hooksIfEnabled(options: LaunchOptions): Promise<string[]> {
  const { cwd, ownArgs } = options;
  const questions: Question[] = [
    ['config/read', { cwd }],
    ['hooks/list', { cwds: [cwd] }],
  ];
  const answers = await askCodex(options, [...ownArgs.rest, '-c', 'features.hooks=true'], questions);
  const [{ config }, { data }] = answers as [{ config: CodexSettings }, { data: { hooks: { key: string }[] }[] }];
  if (config.features?.hooks === false)
    throw withoutHooks('Take --disable hooks out of your command for codex, or ask your administrator.');
  return data.flatMap(({ hooks }) => hooks.map(({ key }) => key));
}

const withoutHooks = (remedy: string) => new CrewError(`crew needs Codex's hooks to guard its writes. ${remedy}`);

/** Copies of Codex that start together can corrupt their shared login, so crew runs only one at a time. */
let lastExchange: Promise<unknown> = Promise.resolve();

/** A wrapper that needs a terminal cannot answer, and then the `codex` on PATH is asked. */
function askCodex(options: LaunchOptions, args: string[], questions: Question[]): Promise<unknown[]> {
  const { ownArgs, env, cwd } = options;
  const ask = (program: string[]) => exchange([...program, ...args, 'app-server'], options, questions);
  const plain = findProgram('codex', env, cwd);
  const answers = lastExchange
    .then(() => ask(ownArgs.program))
    .catch((error) => (plain && plain.join() !== ownArgs.program.join() ? ask(plain) : Promise.reject(error)));
  lastExchange = answers.catch(() => undefined);
  return answers;
}

/** JSON-RPC, a message on each line. The server ends when its input does. */
async function exchange([file, ...args]: string[], { env, cwd }: LaunchOptions, questions: Question[]) {
  // Loaded late, since every command that names a client would otherwise pay 25 ms for it.
  const { execa } = await import('execa');
  const child = execa(file!, args, { env, cwd, extendEnv: false, reject: false, timeout: ANSWER_MS });
  const messages = [
    { id: 'start', method: 'initialize', params: { clientInfo: { name: 'crew', version } } },
    { method: 'initialized' },
    ...questions.map(([method, params], id) => ({ id, method, params })),
  ];
  child.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(''));
  const replies = new Map<number, { result?: unknown; error?: { message: string } }>();
  for await (const line of child) {
    const reply = attempt(() => JSON.parse(line));
    if (typeof reply?.id === 'number') replies.set(reply.id, reply);
    if (replies.size === questions.length) child.stdin.end();
  }
  const { stderr } = await child;
  return questions.map((_, id) => {
    const { result, error } = replies.get(id) ?? {};
    if (!result) throw new Error(oneLine(error?.message ?? (stderr.slice(-300) || 'it gave no answer'), 300));
    return result;
  });
}
