// Which environment variables show that an agent is calling, and which a member must not inherit.
import type { Environment } from '../protocol/wire.ts';

/** Set by an agent client for the commands that it runs. */
const AGENT_MARKERS = Object.values({
  claude: ['CLAUDECODE', 'CLAUDE_CODE_CHILD_SESSION'],
  codex: ['CODEX_THREAD_ID', 'CODEX_SANDBOX', 'CODEX_CI'],
  others: ['OPENCODE', 'GEMINI_CLI', 'PI_CODING_AGENT', 'CURSOR_AGENT', 'AI_AGENT'],
}).flat();

/** Variables about the caller's agent, multiplexer or terminal session. A member is not in that session. */
const SESSION_VARIABLES = new RegExp(
  `^(${[
    ...AGENT_MARKERS,
    'CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|EXECPATH|(SESSION|MESSAGING|CHILD|STARTER|PERSONS)_\\w+)',
    'CLAUDE_(PID|EFFORT|PROJECT_DIR|ENV_FILE)',
    'CODEX_(SANDBOX_\\w+|SESSION_ID|TOOL_CALL_ID|VERSION|MANAGED_\\w+)|OPENCODE_(PID|SESSION_ID)',
    'PI_(SESSION_ID|SESSION_FILE|PROVIDER|MODEL|REASONING_LEVEL)',
    'TMUX|TMUX_PANE|STY|WINDOW|ZELLIJ|ZELLIJ_(SESSION_NAME|PANE_ID)|HERDR_(ENV|PANE_ID|SOCKET_PATH)',
    'TERM_PROGRAM|TERM_PROGRAM_VERSION|TERM_SESSION_ID|LC_TERMINAL|LC_TERMINAL_VERSION|TERMINAL_EMULATOR',
    'ITERM_(SESSION_ID|PROFILE)|KITTY_(WINDOW_ID|PID|PUBLIC_KEY)|WEZTERM_(PANE|UNIX_SOCKET)|ALACRITTY_WINDOW_ID',
    'VTE_VERSION|KONSOLE_VERSION|WT_SESSION|WINDOWID|TERMCAP|COLUMNS|LINES',
    'CREW_(AGENT|ROOT|TOKEN|PLUGIN|TASK|PORT|DOOR)',
  ].join('|')})$`,
);

/** By a client's marker: the variables that the client sets to turn off colour, pagers and editors. */
const BATCH_VARIABLES = { CLAUDECODE: ['GIT_EDITOR'], CODEX_CI: ['NO_COLOR', 'PAGER', 'GIT_PAGER', 'GH_PAGER'] };

export function hasAgentMarker(env: Environment): boolean {
  return AGENT_MARKERS.some((name) => env[name]);
}

/** The summoner's environment, as a program in one of our panes should see it. */
export function paneEnvironment(env: Environment): Record<string, string> {
  const batch = Object.entries(BATCH_VARIABLES).flatMap(([marker, names]) => (env[marker] ? names : []));
  const kept = Object.entries(env).filter(
    ([name, value]) => value !== undefined && !SESSION_VARIABLES.test(name) && !batch.includes(name),
  );
  return { ...Object.fromEntries(kept), TERM: 'xterm-256color', COLORTERM: 'truecolor' };
}
