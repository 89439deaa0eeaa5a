import type { Permissions } from '../../protocol/members.ts';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter } from './adapter.ts';
import { boxText, isBlankFrom, rowAbove, rowBelow, rowMatching } from './screen-rules.ts';

const HOOKS = ['SessionStart', 'UserPromptSubmit', 'PermissionRequest', 'Stop', 'StopFailure'];
const RULE = /^─{8}/;
const DIALOG =
  /Do you want to|Trust this repository\?|Detected a custom API key|Select login method|Bypass Permissions mode/;
const CREW_COMMANDS = ['message', 'list', 'inbox', 'wait', 'mission'].map((name) => `Bash(crew ${name} *)`);
/** Claude Code marks a paste of four lines or 801 characters as foreign material, which the model then distrusts. */
const PASTE_PIECE = /[^\n]{1,150}(?:\n[^\n]{0,150})?|\n[^\n]{0,150}/gu;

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
  launch({ permissions, model, effort, briefing, hookCommand }) {
    const hook = [{ hooks: [{ type: 'command', command: hookCommand, timeout: 10 }] }];
    const settings = {
      hooks: Object.fromEntries(HOOKS.map((event) => [event, hook])),
      permissions: { allow: permissions === 'normal' ? CREW_COMMANDS : [] },
      // Text typed into the agents view would start another session, whose hook would report our id.
      disableAgentView: true,
      skipDangerousModePermissionPrompt: permissions === 'trust',
    };
    const args = ['--settings', JSON.stringify(settings), '--append-system-prompt', briefing];
    if (model) args.push(`--model=${model}`);
    if (effort) args.push(`--effort=${effort}`);
    return { args: [...args, ...PERMISSION_FLAGS[permissions]] };
  },
  inputBox,
  foldedPaste: /^\[Pasted text #\d+[^\]]*\]$/,
  splitPaste: (text) => text.match(PASTE_PIECE) ?? [],
  resetCommand: '/clear',
  readState(screen) {
    const box = inputBox(screen);
    const question = box === undefined ? rowMatching(screen, DIALOG) : undefined;
    if (question) return { state: 'blocked', detail: question };
    if (rowMatching(screen, /esc to interrupt/)) return { state: 'working' };
    return box === '' ? { state: 'idle' } : undefined;
  },
};

/** The rows between two rules around the cursor, the first of which begins with the prompt sign. */
function inputBox(screen: ScreenView): string | undefined {
  const { x, y } = screen.cursor;
  const first = rowAbove(screen, y, RULE) + 1;
  const last = rowBelow(screen, y, RULE) - 1;
  if (first === 0 || last < first || !screen.lines[first]!.startsWith('❯')) return undefined;
  // The cursor's own cell is drawn inverted rather than dim when it rests on a placeholder.
  const hasPlaceholder = screen.isDim(3, y) || screen.isDim(4, y);
  const isEmpty = first === last && x === 2 && isBlankFrom(screen, hasPlaceholder ? 3 : 2, y);
  return isEmpty ? '' : boxText(screen, first, last, 2);
}
