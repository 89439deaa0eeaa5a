import { join } from 'node:path';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter } from '../adapter.ts';
import { isCrewTool } from '../mcp.ts';
import { onlyReads } from '../reading-commands.ts';
import { boxText, isBlankFrom, rowsBetween, stateByRows } from '../screen-rules.ts';
import { launchClaude } from './launch.ts';
import { claudeHome, layersOf, requireClaudeHooks, takeFlagLayer } from './settings.ts';
import { claudeFailure, claudeSubagents } from './transcripts.ts';

/** The tools that change no file. A subagent's calls are checked one by one. */
const READING_TOOLS = /^(Read|Grep|Glob|LSP|ToolSearch|TodoWrite|Agent|Task(Create|Get|List|Update|Output|Stop)?)$/;
/** Claude Code reads the file of an @mention without asking, even outside its folder, so a sender could make it read anything. */
const OUTSIDE_MENTION = /(?<![\w'"`(])@"?(~|\/|\S*\.\.\/)/;
/** Claude Code turns a tab into four spaces, and escapes the tags that it uses itself. */
const REWRITTEN = /\t|<\s*\/?\s*(pasted_content|system-reminder)/;
const RULE = /^───/;
const ROWS = {
  dialog:
    /Do you want to.*|Trust this \w+\?|MCP servers? found in this project|Detected a custom API key|Select login method|Bypass Permissions mode/,
  // The hint in the footer, which a draft hides, or the spinner with any glyph.
  working: /· esc to interrupt|^[^\s❯●⏺] \p{Lu}\S+…/u,
};
/** Claude Code marks a paste of four lines or 801 characters as foreign material, which the model then distrusts. */
const PASTE_PIECE = /[^\n]{1,150}(?:\n[^\n]{0,150})?|\n[^\n]{0,150}/gu;
/**
 * Where to cut a paste so that Claude Code does not misread its end. It treats a line that ends in an image's name as a
 * dropped file and moves that line, and it drops a final `[I` or `[O` as the remains of a focus report.
 */
const PASTE_CUT = /(?<=\.)(?=png|jpe?g|gif|webp)|(?<=\[)(?=[IO])/i;

export const claude: Adapter = {
  name: 'claude',
  title: 'Claude Code',
  install: 'npm install -g @anthropic-ai/claude-code',
  kind: 'agent',
  takesServers: true,
  launch: launchClaude,
  requireHooks: (place) => requireClaudeHooks(place, layersOf(place, takeFlagLayer(place.ownArgs, place.cwd))),
  asksForHook: true,
  hookAllowsCommands: true,
  filesForCommands: (env) => [join(claudeHome(env), 'shell-snapshots')],
  isReadingCall(tool, { command, isolation }) {
    if (tool === 'Bash') return onlyReads(String(command));
    // An isolated subagent gets a new worktree and branch.
    return (READING_TOOLS.test(tool) && !isolation) || isCrewTool(tool, 'mcp__', '__');
  },
  inputBox,
  foldedPaste: /^\[Pasted text #\d+[^\]]*\]$/,
  takesByFile: new RegExp(`${OUTSIDE_MENTION.source}|${REWRITTEN.source}`, 'i'),
  splitPaste,
  resetCommand: '/clear',
  contextBytes: 9900,
  failureIn: claudeFailure,
  subagentTranscripts: claudeSubagents,
  usageIn(line) {
    // A reply has a line for each of its blocks, all with the same id and usage.
    const { type, message } = line as { type?: string; message?: { id: string; usage?: Record<string, number> } };
    if (type !== 'assistant' || !message?.usage) return undefined;
    const {
      input_tokens: input = 0,
      output_tokens: output = 0,
      cache_read_input_tokens: cacheRead = 0,
      cache_creation_input_tokens: cacheWrite = 0,
    } = message.usage;
    return { key: message.id, tokens: { input, output, cacheRead, cacheWrite } };
  },
  readState: (screen) => stateByRows(screen, inputBox(screen) !== undefined, ROWS),
};

function splitPaste(text: string): string[] {
  return text.split(PASTE_CUT).flatMap((part) => part.match(PASTE_PIECE) ?? []);
}

/** The rows between two rules around the cursor, the first of which begins with the prompt sign. */
function inputBox(screen: ScreenView): string | undefined {
  const { x, y } = screen.cursor;
  const box = rowsBetween(screen, RULE);
  if (!box) return undefined;
  const { first, last } = box;
  // A long text scrolls the sign away, and the upper rule then counts the hidden rows.
  if (screen.lines[first - 1]!.includes('↑')) return boxText(screen, first, last, 2);
  if (!screen.lines[first]!.startsWith('❯')) return undefined;
  // The cursor's own cell is drawn inverted rather than dim when it rests on a placeholder.
  const hasPlaceholder = screen.isDim(3, y) || screen.isDim(4, y);
  const isEmpty = first === last && x === 2 && isBlankFrom(screen, hasPlaceholder ? 3 : 2, y);
  // A command is followed by a hint of its arguments.
  return isEmpty ? '' : boxText(screen, first, last, 2).replace(/^(\/\w+) +\[.*\]$/, '$1');
}
