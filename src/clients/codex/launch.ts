import { isObject } from '../../base/json.ts';
import { sha256 } from '../../base/sha256.ts';
import { hookFor, type Launched, type LaunchOptions } from '../adapter.ts';
import { crewServer, type Server } from '../mcp.ts';
import { mergeSettings } from '../merge-settings.ts';
import { type CodexConfig, readCodexConfig } from './config.ts';
import { codexCommandRule, codexPermissions, codexReadRule } from './permissions.ts';

const HOOKS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PermissionRequest', 'Stop'];
/** Codex gives an MCP server little of its environment unless told to. */
const MCP_VARIABLES = ['CREW_AGENT', 'CREW_ROOT', 'CREW_TOKEN', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME'];

export async function launchCodex(options: LaunchOptions): Promise<Launched> {
  const { servers, model, effort, session, env, briefing, relay, ownArgs } = options;
  // Codex exits when most of its options are given twice.
  ownArgs.drop('--no-daemon');
  if (model) ownArgs.take('-m', '--model');
  const profile = ownArgs.take('-p', '--profile').at(-1);
  const own = await readCodexConfig(options, profile);
  const level = codexPermissions(options, own.settings);
  const config = {
    ...level.config,
    developer_instructions: [own.settings.developer_instructions, briefing].filter(Boolean).join('\n\n'),
    ...hookConfig(options, own),
    ...serverConfig(crewServer(relay), MCP_VARIABLES),
    // The other clients give a server the whole environment, and a browser or a login may depend on that.
    ...Object.assign({}, ...servers.map((server) => serverConfig(server, Object.keys(env)))),
    // A login shell may replace the member's PATH, as Debian's does, and lose crew and any virtual environment.
    allow_login_shell: false,
    ...(effort && { model_reasoning_effort: effort }),
  };
  const args = [
    // The person's arguments go after `resume`, because a `-c` after it replaces every `-c` before it.
    ...ownArgs.takeRest(),
    ...(profile ? [`--profile=${profile}`] : []),
    // The shared daemon would run this member's commands in another member's environment.
    '--no-daemon',
    ...level.flags,
    ...Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${toml(value)}`]),
  ];
  if (model) args.push(`--model=${model}`);
  const rules = { readRule: codexReadRule(options, own.settings), restrictsCommand: codexCommandRule(options) };
  return { args: session ? ['resume', ...args, session] : args, ...rules, confinesItself: level.confinesItself };
}

function serverConfig(server: Server, variables: string[]): object {
  const source =
    'url' in server
      ? { url: server.url }
      : { command: server.command[0], args: server.command.slice(1), env_vars: variables };
  const tools = { disabled_tools: server.withheld, default_tools_approval_mode: 'approve' };
  return { [`mcp_servers.${server.name}`]: { ...source, ...tools } };
}

/** crew's hooks, each with a hash that marks only that hook as reviewed, and only for this launch. */
function hookConfig(options: LaunchOptions, { flagHooks, disabledHooks }: CodexConfig): object {
  const state: Record<string, object> = Object.fromEntries(disabledHooks.map((key) => [key, { enabled: false }]));
  const config: Record<string, unknown> = { 'features.hooks': true };
  for (const event of HOOKS) {
    const { command, timeout } = hookFor(options, event === 'PreToolUse');
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    // Codex hashes compact JSON with sorted keys. This is not a documented interface; test/clients pins it.
    const hooks = [{ async: false, command, timeout, type: 'command' }];
    const hash = sha256(JSON.stringify({ event_name: name, hooks }));
    const own = [flagHooks[event] ?? []].flat();
    config[`hooks.${event}`] = [...own, { hooks }];
    state[`/<session-flags>/config.toml:${name}:${own.length}:0`] = { enabled: true, trusted_hash: `sha256:${hash}` };
  }
  return { ...config, 'hooks.state': mergeSettings(flagHooks.state ?? {}, state) };
}

/** JSON's strings, numbers and booleans are TOML too. */
function toml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${toml(key)}=${toml(inner)}`);
  return `{${pairs.join(',')}}`;
}
