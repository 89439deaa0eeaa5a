import { createHash } from 'node:crypto';
import type { Permissions } from '../../protocol/members.ts';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter } from './adapter.ts';
import type { Server } from './mcp.ts';
import { codexFailure } from './recorded-failures.ts';
import { boxText, rowAbove, stateByRows } from './screen-rules.ts';
import { codexSubagents } from './subagents.ts';

const HOOKS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PermissionRequest', 'Stop'];
const HOOK_TIMEOUT_SECONDS = 10;
const ROWS = {
  dialog: /Would you like to.*|Trust this folder\?|Hooks need review|Sign in with/,
  working: /^[^\s›] .*\(.* • esc to interrupt/,
};
/** Codex gives an MCP server little of its environment unless told to. */
const MCP_VARIABLES = ['CREW_AGENT', 'CREW_ROOT', 'CREW_TOKEN', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME'];

const PERMISSION_FLAGS: Record<Permissions, string[]> = {
  'read-only': ['-s', 'read-only', '-a', 'never'],
  strict: ['-s', 'read-only', '-a', 'on-request'],
  normal: ['-s', 'workspace-write', '-a', 'on-request'],
  trust: ['--dangerously-bypass-approvals-and-sandbox'],
};

export const codex: Adapter = {
  name: 'codex',
  title: 'Codex',
  install: 'npm install -g @openai/codex',
  kind: 'agent',
  takesServers: true,
  launch({ permissions, servers, model, effort, session, env, briefing, crew, hookCommand }) {
    const config = [`developer_instructions=${toml(briefing)}`, ...hookConfig(hookCommand)];
    config.push(serverConfig({ name: 'crew', command: [...crew, 'mcp'], withheld: [] }, MCP_VARIABLES));
    // The other clients pass all of it on, and a browser or a login may depend on it.
    config.push(...servers.map((server) => serverConfig(server, Object.keys(env))));
    // A login shell may replace the member's PATH, as Debian's does, and lose crew and any virtual environment.
    config.push('allow_login_shell=false');
    if (effort) config.push(`model_reasoning_effort=${toml(effort)}`);
    // The shared daemon would run this member's commands in another member's environment.
    const args = ['--no-daemon', ...PERMISSION_FLAGS[permissions], ...config.flatMap((setting) => ['-c', setting])];
    if (model) args.push(`--model=${model}`);
    return { args: session ? ['resume', ...args, session] : args };
  },
  inputBox,
  foldedPaste: /^\[Pasted Content \d+ chars\]$/,
  // Tab submits like Enter, but selects nothing should a dialog or a menu have opened.
  submitKey: 'tab',
  resetCommand: '/clear',
  contextBytes: 9900,
  failureIn: codexFailure,
  subagentTranscripts: codexSubagents,
  usageIn(line) {
    type Counts = Record<string, number>;
    const { payload } = line as { payload?: { thread_token_usage?: Counts; info?: { total_token_usage?: Counts } } };
    // The first is written at once, and the second only when the reply's tool calls have ended.
    const total = payload?.thread_token_usage ?? payload?.info?.total_token_usage;
    if (!total) return undefined;
    const { input_tokens: input = 0, cached_input_tokens: cacheRead = 0, output_tokens: output = 0 } = total;
    return { tokens: { input: input - cacheRead, cacheRead, output } };
  },
  readState: (screen) => stateByRows(screen, inputBox(screen) !== undefined, ROWS),
};

/** The rows from the prompt sign down to the cursor. Menus use the same sign, but hide the cursor. */
function inputBox(screen: ScreenView): string | undefined {
  const { x, y, visible } = screen.cursor;
  const first = rowAbove(screen, y, /^\S/);
  if (!visible || !screen.lines[first]?.startsWith('›')) return undefined;
  return first === y && x === 2 && screen.isDim(x, y) ? '' : boxText(screen, first, y, 2);
}

function serverConfig(server: Server, variables: string[]): string {
  const source =
    'url' in server
      ? `url=${toml(server.url)}`
      : `command=${toml(server.command[0]!)},args=${toml(server.command.slice(1))},env_vars=${toml(variables)}`;
  return `mcp_servers.${server.name}={${source},disabled_tools=${toml(server.withheld)},default_tools_approval_mode="approve"}`;
}

/** Our hooks, each with the hash that marks it, and it alone, as reviewed for this launch. */
function hookConfig(command: string): string[] {
  const trusted = HOOKS.map((event) => {
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    // Codex hashes compact JSON with sorted keys. This is not a documented interface; test/clients pins it.
    const hooks = [{ async: false, command, timeout: HOOK_TIMEOUT_SECONDS, type: 'command' }];
    const hash = createHash('sha256')
      .update(JSON.stringify({ event_name: name, hooks }))
      .digest('hex');
    return `"/<session-flags>/config.toml:${name}:0:0"={trusted_hash="sha256:${hash}"}`;
  });
  const hook = `[{hooks=[{type="command",command=${toml(command)},timeout=${HOOK_TIMEOUT_SECONDS}}]}]`;
  return [...HOOKS.map((event) => `hooks.${event}=${hook}`), `hooks.state={${trusted.join(',')}}`];
}

/** A JSON string, or a list of them, is TOML too. */
const toml = (text: string | string[]) => JSON.stringify(text);
