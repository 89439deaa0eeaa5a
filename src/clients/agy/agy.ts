import { CrewError } from '../../protocol/errors.ts';
import type { Permissions } from '../../protocol/members.ts';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter } from '../adapter.ts';
import { isBlankFrom, stateByRows } from '../screen-rules.ts';

const ROWS = {
  dialog: /requesting permission for:.*|Run this command\?|Do you (want to proceed|trust).*/i,
  working: /esc to cancel/,
};

const PERMISSION_FLAGS: Partial<Record<Permissions, string[]>> = {
  normal: ['--mode', 'accept-edits'],
  trust: ['--dangerously-skip-permissions'],
};

/** Antigravity takes hooks and MCP servers only from the person's or the project's files, so crew only reads its screen. */
export const agy: Adapter = {
  name: 'agy',
  title: 'Antigravity CLI',
  install: 'see https://antigravity.google/product/antigravity-cli',
  isUntested: true,
  kind: 'program',
  launch({ permissions, model, effort, briefing, sharedDir }) {
    const level = PERMISSION_FLAGS[permissions];
    if (!level) {
      throw new CrewError(`Antigravity CLI has no option that keeps it ${permissions}. Use normal, or another client.`);
    }
    const args = [...level, '--add-dir', sharedDir];
    if (model) args.push('--model', model);
    if (effort) args.push('--effort', effort);
    // Antigravity has no option for instructions. It is not resumed either: crew never learns the conversation's id, and
    // the latest conversation may be another member's.
    return { args: [...args, '-i', `Take in this briefing, then wait for a message.\n\n${briefing}`] };
  },
  resetCommand: '/clear',
  isBoxEmpty,
  readState: (screen) => stateByRows(screen, isBoxEmpty(screen), ROWS),
};

/** The cursor rests behind a bare prompt sign, above the hint that only the plain prompt shows. */
function isBoxEmpty(screen: ScreenView): boolean {
  const { lines, cursor } = screen;
  const hasHint = lines.slice(cursor.y + 1).some((line) => line.includes('? for shortcuts'));
  return hasHint && lines[cursor.y]!.startsWith('>') && cursor.x <= 2 && isBlankFrom(screen, 1, cursor.y);
}
