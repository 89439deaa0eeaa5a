import type { MissionState } from '../../protocol/mission.ts';
import { formatAge, oneLine } from '../../protocol/text.ts';
import type { Rect } from '../../pty/types.ts';
import type { PanelContent } from '../dialogs/dialog.ts';
import type { Keymap } from '../keymap.ts';
import type { ViewState } from '../store.ts';
import { bold, dim, hints, plain, type Row, toned } from '../surface.ts';
import { PANEL_EDGE } from './floating.ts';
import { type OutlineRow, outline } from './mission-outline.ts';
import type { Surface } from './scene.ts';

const MAX_INDENT = 5;

/** The overlay, in the top right corner of the panes' area. */
export function missionSurface({ snapshot, keymap }: ViewState, area: Rect): Surface {
  const cols = Math.min(area.cols, Math.max(40, Math.min(60, Math.floor(area.cols / 2))));
  const rect = { ...area, x: area.x + area.cols - cols, cols };
  const panel = content(snapshot.mission, keymap, area.rows - 2 * PANEL_EDGE.rows);
  return { id: 'mission', rect, drawing: { view: 'panel', ...panel } };
}

function content(state: MissionState, keymap: Keymap, room: number): PanelContent {
  const title = [bold('Mission')];
  if (state.kind === 'none') {
    const keys = hints([
      [keymap.chord('message'), 'message'],
      [keymap.chord('mission'), 'hide'],
    ]);
    const advice = 'No mission yet. Ask an agent to set one, or see crew mission set --help.';
    return { title, rows: [], notes: [[plain(advice)], [], keys] };
  }
  if (state.kind === 'invalid') {
    const heading = [bold('✗ Invalid mission record', 'bad')];
    return {
      title,
      tone: 'bad',
      rows: [],
      notes: [heading, [plain(oneLine(state.error))], [dim(oneLine(state.path))]],
    };
  }
  const { mission, done, total } = state;
  const { status, status_at: statusAt } = mission;
  // Date does not know leap seconds.
  const age = statusAt ? ` ${formatAge(Date.now() - Date.parse(statusAt.replace(':60', ':59')))}` : '';
  const last: Row[] = status ? [{ left: [dim(`Status${age}: `), plain(oneLine(status))] }] : [];
  const { rows, hidden } = outline(mission, Math.max(0, room - last.length));
  const progress = total > 0 && done === total ? bold(`✓ ${done}/${total}`, 'good') : dim(`${done}/${total}`);
  return {
    title: [...title, plain(` · ${oneLine(mission.title)}`)],
    aside: hidden > 0 ? [dim(`+${hidden} · `), progress] : [progress],
    rows: [...(total > 0 ? rows.map(rowOf) : [{ left: [dim('No tasks yet.')] }]), ...last],
  };
}

function rowOf({ kind, item, depth, isFolded }: OutlineRow): Row {
  const indent = '  '.repeat(Math.min(depth, MAX_INDENT));
  if (kind === 'artifact') return { left: [dim(`${indent}  ↳ ${oneLine(item.artifact!)}`)] };
  const glyph = item.active ? bold('▸', 'busy') : item.done ? toned('✓', 'good') : dim('·');
  const text = { text: ` ${oneLine(item.text)}`, bold: item.active, dim: Boolean(item.done) };
  const folded = isFolded ? [dim(` +${item.tasks!.length}`)] : [];
  return {
    left: [plain(indent), glyph, text, ...folded],
    right: item.owner ? [toned(oneLine(item.owner, 14), 'accent')] : undefined,
  };
}
