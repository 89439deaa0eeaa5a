import { CrewError } from '../../protocol/errors.ts';
import type { Permissions } from '../../protocol/members.ts';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter, LaunchOptions, Observed } from '../adapter.ts';
import { isCrewTool } from '../mcp.ts';
import { boxText, rowAbove } from '../screen-rules.ts';
import { refuseChangedSettings } from '../worktree-settings.ts';
import { makeGeminiHome } from './home.ts';
import { READERS } from './policy.ts';
import { readGeminiSettings } from './settings.ts';
import { geminiFailure, geminiSubagents } from './transcripts.ts';

const HOOK_NAMES = {
  SessionStart: 'SessionStart',
  BeforeAgent: 'UserPromptSubmit',
  BeforeTool: 'PreToolUse',
  AfterTool: 'PostToolUse',
  AfterAgent: 'Stop',
};
const QUESTION = /Allow execution of.*?\?|Apply this change\?|Do you want to proceed\?/;
/** Gemini's title says "Ready" during these dialogs. */
const START_DIALOG = /Do you trust .*?\?|New Agents Discovered|How would you like to authenticate/;
/** The first lines of a dialog about a quota. Meanwhile the title stays "Working", or "Ready" after Esc. */
const QUOTA_DIALOG = /^[\s│]*([^\s│].*?) *│\n(?:[ │]*(Access resets at .*?) *│)?[\s\S]*\d\. Stop\b/;
/** The most rows between the input box and the line above the status rows, which may wrap. */
const STATUS_ROWS = 5;
/** The edges of the input box: half blocks, or lines where there is no colour. */
const EDGE = /^(▄▄▄|▀▀▀|───)/;

const APPROVAL_MODES: Record<Permissions, string> = {
  'read-only': 'default',
  strict: 'default',
  normal: 'auto_edit',
  trust: 'yolo',
};

export const gemini: Adapter = {
  name: 'gemini',
  title: 'Gemini CLI',
  install: 'npm install -g @google/gemini-cli',
  kind: 'agent',
  takesServers: true,
  async launch(options) {
    const { servers, model, effort, session, sharedDir, ownArgs, sandbox } = options;
    if (effort) throw new CrewError('Gemini CLI has no option for effort. Leave out --effort.');
    await refuseChangedSettings(gemini, options);
    const { policies, ...launched } = await makeGeminiHome(options, Object.keys(HOOK_NAMES));
    const args = [...modeFlags(options), `--include-directories=${sharedDir}`];
    if (sandbox?.kind === 'worktree') args.push(`--include-directories=${sandbox.scratch}`);
    args.push(...policies.map((path) => `--policy=${path}`));
    // Gemini loads only the extensions and servers that these options name, so crew's must be added.
    if (ownArgs.has('-e', '--extensions')) {
      const extensions = ownArgs.takeList('-e', '--extensions').filter((name) => name.toLowerCase() !== 'none');
      args.push(...[...extensions, 'crew'].map((name) => `--extensions=${name}`));
    }
    if (ownArgs.has('--allowed-mcp-server-names'))
      args.push(...['crew', ...servers.map(({ name }) => name)].map((name) => `--allowed-mcp-server-names=${name}`));
    if (model) ownArgs.take('-m', '--model');
    if (session) args.push(`--resume=${session}`);
    if (model) args.push(`--model=${model}`);
    return { args, ...launched };
  },
  requireHooks: readGeminiSettings,
  // No asksForHook: Gemini's dialog would override the person's deny rules.
  isReadingCall: (tool) => READERS.includes(tool) || isCrewTool(tool, 'mcp_', '_'),
  inputBox,
  foldedPaste: /^\[Pasted Text: \d+ (lines|chars)( #\d+)?\]$/,
  // Gemini treats `@word` as a file, puts a space before it and may open a dialog.
  // Tabs push text out of sight in its box, and a very long line, or very many, freeze its screen at "Ready".
  takesByFile: /@\S|\t|^.{8000}|^(?:.*\n){1000}/m,
  // Gemini treats an Enter within 40 ms of a paste as a line break, and a later Enter too when it is busy.
  submitDelayMs: 100,
  resetCommand: '/clear',
  resumesLate: true,
  hookNames: HOOK_NAMES,
  // No contextBytes: Gemini escapes angle brackets in a hook's text, and tells the model not to obey that text.
  answerHook: (hookEventName, { refusal, context, changes }) =>
    refusal
      ? { decision: 'deny', reason: refusal }
      : { hookSpecificOutput: { hookEventName, additionalContext: context, tool_input: changes } },
  failureIn: geminiFailure,
  subagentTranscripts: geminiSubagents,
  usageIn(line) {
    const { type, id, tokens } = line as { type?: string; id: string; tokens?: Record<string, number> };
    if (type !== 'gemini' || !tokens) return undefined;
    const { input = 0, cached: cacheRead = 0, output = 0, thoughts = 0, tool = 0 } = tokens;
    return { key: id, tokens: { input: input + tool - cacheRead, cacheRead, output: output + thoughts } };
  },
  readState,
};

/** Under `normal`, a mode in the person's own command stays. Any other level was chosen explicitly, and replaces that mode. */
function modeFlags({ permissions, ownArgs }: LaunchOptions): string[] {
  if (permissions === 'normal' && ownArgs.has('--approval-mode', '-y', '--yolo')) return [];
  ownArgs.take('--approval-mode');
  ownArgs.drop('-y', '--yolo');
  return [`--approval-mode=${APPROVAL_MODES[permissions]}`];
}

/** Goes by the window title, because Gemini erases its lower rows and draws them again in pieces. */
function readState(screen: ScreenView): Observed | undefined {
  const { title, lines } = screen;
  const bottom = rowAbove(screen, lines.length, /\S/);
  const dialog = /^ *╰/.test(lines[bottom] ?? '') ? lines.slice(rowAbove(screen, bottom, /^ *╭/) + 1).join('\n') : '';
  const quota = title.startsWith('✋') ? undefined : QUOTA_DIALOG.exec(dialog);
  if (quota) return { state: 'blocked', detail: quota.slice(1).join(' ').trim(), isAboutLimit: true };
  const question = (title.startsWith('✋') ? QUESTION : START_DIALOG).exec(dialog)?.[0];
  if (question || title.startsWith('✋')) return { state: 'blocked', detail: question ?? 'has a question' };
  if (/^[✦⏲]/.test(title)) return { state: 'working' };
  return title.startsWith('◇') ? { state: 'idle' } : undefined;
}

/** The rows between the last two edges. The first row begins with the prompt sign, which is `*` in yolo mode. */
function inputBox(screen: ScreenView): string | undefined {
  const last = rowAbove(screen, screen.lines.length, EDGE) - 1;
  const first = rowAbove(screen, last, EDGE) + 1;
  if (first === 0 || last < first || !/^ [>*] /.test(screen.lines[first]!)) return undefined;
  // Earlier prompts look the same, but have no status rows above them.
  const rule = rowAbove(screen, first - 2, EDGE);
  if (!screen.lines[rule]?.startsWith('─') || first - 2 - rule > STATUS_ROWS) return undefined;
  const text = boxText(screen, first, last, 3);
  return first === last && text.startsWith('  Type your message') ? '' : text;
}
