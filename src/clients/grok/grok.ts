import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../base/files.ts';
import type { Permissions } from '../../protocol/members.ts';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter, LaunchOptions } from '../adapter.ts';
import { stateByRows } from '../screen-rules.ts';
import { CREW_COMMANDS } from '../unasked-commands.ts';

const ROWS = {
  dialog: /Do you (want to|trust).*|Allow once/i,
  working: /(Esc|Ctrl\+c):cancel|\[stop\]/,
};

const each = (flag: string, rules: string[]) => rules.flatMap((rule) => [flag, rule]);
const PERMISSION_FLAGS: Record<Permissions, string[]> = {
  // A deny rule outranks the person's own rules. The sandbox alone would leave the temporary folders writable.
  'read-only': ['--permission-mode', 'dontAsk', '--sandbox', 'read-only', ...each('--deny', ['Edit', 'Bash'])],
  strict: ['--permission-mode', 'default'],
  normal: ['--permission-mode', 'acceptEdits'],
  trust: ['--always-approve'],
};

/** Grok takes hooks and MCP servers only from the person's or the project's files, so crew only reads its screen. */
export const grok: Adapter = {
  name: 'grok',
  title: 'Grok Build',
  install: 'see https://docs.x.ai/build',
  isUntested: true,
  kind: 'program',
  launch(options) {
    const { permissions, model, effort, briefing } = options;
    const allowed = permissions === 'normal' ? CREW_COMMANDS.map((command) => `Bash(${command} *)`) : [];
    const rules = [...PERMISSION_FLAGS[permissions], ...each('--allow', allowed)];
    const args = [...rules, '--rules', briefing, ...sessionFlags(options)];
    if (model) args.push('--model', model);
    if (effort) args.push('--effort', effort);
    return { args };
  },
  isBoxEmpty,
  readState: (screen) => stateByRows(screen, isBoxEmpty(screen), ROWS),
};

/** No hook reports the conversation's id, so crew chooses the id itself. */
function sessionFlags({ filesDir, isResuming }: LaunchOptions): string[] {
  const path = join(filesDir, 'grok-session');
  const earlier = isResuming && readText(path);
  if (earlier) return ['--resume', earlier];
  const session = randomUUID();
  writeFileSync(path, session);
  return ['--session-id', session];
}

/** The cursor is in a frame of one blank row, above the hints of the plain prompt. */
function isBoxEmpty({ lines, cursor: { y, visible } }: ScreenView): boolean {
  const [above = '', row = '', below = '', ...hints] = lines.slice(Math.max(0, y - 1));
  const isFramed = /^ *╭─/.test(above) && /^ *│ ❯ +│ *$/.test(row) && /^ *╰─/.test(below);
  return visible && isFramed && hints.some((line) => /Shift\+Tab:mode/.test(line));
}
