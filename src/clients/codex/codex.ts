import { join } from 'node:path';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter } from '../adapter.ts';
import { isCrewTool } from '../mcp.ts';
import { boxText, rowAbove, stateByRows } from '../screen-rules.ts';
import { refuseChangedSettings } from '../worktree-settings.ts';
import { codexHome } from './config.ts';
import { launchCodex } from './launch.ts';
import { codexFailure, codexSubagents } from './transcripts.ts';
import { withdrawTrust } from './trust.ts';

const ROWS = {
  dialog: /Would you like to.*|Trust this folder\?|Open restricted|Hooks need review|Sign in with/,
  working: /^[^\s›] .*\(.* • esc to interrupt/,
};

export const codex: Adapter = {
  name: 'codex',
  title: 'Codex',
  install: 'npm install -g @openai/codex',
  kind: 'agent',
  helpers: ['codex-code-mode-host'],
  takesServers: true,
  async launch(options) {
    await refuseChangedSettings(codex, options);
    await withdrawTrust(options);
    return launchCodex(options);
  },
  databaseDir: codexHome,
  hooksStartLate: true,
  hookAllowsCommands: true,
  needsDoor: true,
  // The folders that Codex puts on its commands' PATH, for apply_patch.
  filesForCommands: (env) => [join(codexHome(env), 'tmp', 'arg0')],
  // Codex's sandbox restricts the built-in tools, but not MCP servers.
  isReadingCall: (tool) => !tool.startsWith('mcp__') || isCrewTool(tool, 'mcp__', '__'),
  inputBox,
  foldedPaste: /^\[Pasted Content \d+ chars\]$/,
  // Tab submits like Enter, but selects nothing if a dialog or a menu has opened.
  submitKey: 'tab',
  resetCommand: '/clear',
  contextBytes: 9900,
  failureIn: codexFailure,
  subagentTranscripts: codexSubagents,
  usageIn(line) {
    type Counts = Record<string, number>;
    const { payload } = line as { payload?: { thread_token_usage?: Counts; info?: { total_token_usage?: Counts } } };
    // `thread_token_usage` is written at once, and `total_token_usage` only when the reply's tool calls have ended.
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
