import type { Permissions } from '../../protocol/members.ts';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter } from './adapter.ts';
import { mcpEntry } from './mcp.ts';
import { claudeFailure } from './recorded-failures.ts';
import { boxText, isBlankFrom, rowsBetween, stateByRows } from './screen-rules.ts';
import { claudeSubagents } from './subagents.ts';

const HOOKS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PermissionRequest',
  'Stop',
  'StopFailure',
];
const RULE = /^───/;
const ROWS = {
  dialog: /Do you want to.*|Trust this \w+\?|Detected a custom API key|Select login method|Bypass Permissions mode/,
  // The hint in the footer, which a draft hides, or the spinner with any glyph.
  working: /· esc to interrupt|^[^\s❯●⏺] \p{Lu}\S+…/u,
};
/** Claude Code marks a paste of four lines or 801 characters as foreign material, which the model then distrusts. */
const PASTE_PIECE = /[^\n]{1,150}(?:\n[^\n]{0,150})?|\n[^\n]{0,150}/gu;
/**
 * Cuts that keep it from misreading how a paste ends. It takes a line that ends in an image's name for a dropped file
 * and moves it, and it drops a final `[I` or `[O` as the remains of a focus report.
 */
const PASTE_CUT = /(?<=\.)(?=png|jpe?g|gif|webp)|(?<=\[)(?=[IO])/i;

const PERMISSION_FLAGS: Record<Permissions, string[]> = {
  // Without the person's and the project's settings, which may allow Bash.
  'read-only': [
    '--permission-mode',
    'dontAsk',
    '--setting-sources',
    '',
    '--disallowedTools',
    'Write,Edit,NotebookEdit',
  ],
  strict: ['--permission-mode', 'manual'],
  normal: ['--permission-mode', 'acceptEdits'],
  trust: ['--dangerously-skip-permissions'],
};

export const claude: Adapter = {
  name: 'claude',
  title: 'Claude Code',
  install: 'npm install -g @anthropic-ai/claude-code',
  kind: 'agent',
  takesServers: true,
  launch({ permissions, unasked, servers, model, effort, session, env, briefingFile, sharedDir, crew, hookCommand }) {
    const hook = [{ hooks: [{ type: 'command', command: hookCommand, timeout: 10 }] }];
    const commands = permissions === 'normal' ? unasked.map((command) => `Bash(${command} *)`) : [];
    const settings = {
      hooks: Object.fromEntries(HOOKS.map((event) => [event, hook])),
      permissions: {
        allow: ['mcp__crew', ...servers.map(({ name }) => `mcp__${name}`), `Read(/${sharedDir}/**)`, ...commands],
        deny: servers.flatMap(({ name, withheld }) => withheld.map((tool) => `mcp__${name}__${tool}`)),
      },
      // Text typed into the agents view would start another session, whose hook would report our id.
      disableAgentView: true,
      skipDangerousModePermissionPrompt: permissions === 'trust',
    };
    const added = Object.fromEntries(servers.map((server) => [server.name, mcpEntry(server)]));
    const mcp = { mcpServers: { ...added, crew: { command: crew[0], args: [...crew.slice(1), 'mcp'] } } };
    const args = [
      '--mcp-config',
      JSON.stringify(mcp),
      '--settings',
      JSON.stringify(settings),
      '--append-system-prompt-file',
      briefingFile,
    ];
    if (session) args.push(`--resume=${session}`);
    if (model) args.push(`--model=${model}`);
    if (effort) args.push(`--effort=${effort}`);
    // Without colour a suggestion in the empty box is not dim, and would pass for a draft.
    const plain = env.NO_COLOR ? { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false' } : undefined;
    return { args: [...args, ...PERMISSION_FLAGS[permissions]], env: plain };
  },
  inputBox,
  foldedPaste: /^\[Pasted text #\d+[^\]]*\]$/,
  // It turns a tab into four spaces, and escapes the tags that it uses itself.
  takesByFile: /\t|<\s*\/?\s*(pasted_content|system-reminder)/i,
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
