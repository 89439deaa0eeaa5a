import type { MemberInfo } from '../../protocol/members.ts';
import type { Rect, Size } from '../../pty/types.ts';
import { isPlainShell, memberLook } from '../look.ts';
import { focusedMember, type ViewState } from '../store.ts';
import { bold, dim, plain, type Span, toned } from '../surface.ts';
import type { View } from '../view.ts';
import { footer, header } from './bars.ts';
import { dialogSurface, menuSurface } from './floating.ts';
import { missionSurface } from './mission.ts';
import type { Scene, Surface } from './scene.ts';
import { sidebar } from './sidebar.ts';
import { tile } from './tiles.ts';
import { welcome } from './welcome.ts';

const MIN_SIZE: Size = { cols: 30, rows: 8 };
/** Below this width the members move from the sidebar to the header. */
const SIDEBAR_FROM_COLS = 72;

export function buildScene(view: View): Scene {
  const { state } = view;
  const { size, layout, snapshot, dialog } = state;
  const whole = { x: 0, y: 0, ...size };
  const member = focusedMember(state);
  const showsAge = Boolean(dialog) || state.showsMission || snapshot.members.some((each) => each.state === 'working');
  const scene: Scene = { panes: [], chrome: [], overlays: [], showsAge };
  const isTiny = isTooSmall(size);
  let main = whole;

  if (dialog?.page && !isTiny) {
    const chrome = [...dialog.page.surfaces(), ...(state.toast || state.waits.length > 0 ? [footer(view)] : [])];
    return { ...scene, chrome, overlays: dialogSurface(view, dialog, whole) };
  }
  if (layout === 'full' && member) {
    scene.panes.push({ name: member.name, rect: whole });
    if (state.scroll || state.toast || member.state === 'exited') scene.overlays.push(footer(view));
  } else if (isTiny) {
    const lines = [[bold('Window too small')], [dim(`needs ${MIN_SIZE.cols}×${MIN_SIZE.rows}`)]];
    scene.chrome.push({ id: 'notice', rect: whole, drawing: { view: 'notice', lines } });
  } else {
    const side = sidebarWidth(state);
    main = { x: side, y: 1, cols: size.cols - side, rows: size.rows - 2 };
    scene.chrome.push(header(view, side === 0), footer(view));
    if (side > 0) scene.chrome.push(sidebar(view, { x: 0, y: 1, cols: side, rows: main.rows }));
    if (member) addPanes(scene, view, layout === 'grid' ? snapshot.members : [member], main);
    else {
      const rule: Surface = { id: 'rule 0', rect: { ...main, rows: 1 }, drawing: { view: 'rule', title: [] } };
      scene.chrome.push(rule, welcome(view, below(main)));
    }
    main = below(main);
  }
  if (isTiny) return scene;
  if (state.showsMission) scene.overlays.push(missionSurface(state, main));
  if (state.isMenuOpen) scene.overlays.push(menuSurface(view));
  if (dialog) scene.overlays.push(...dialogSurface(view, dialog, main));
  return scene;
}

/** The size that a member would be shown in alone. */
export function paneSize(state: ViewState): Size | undefined {
  const { cols, rows } = state.size;
  if (state.layout === 'full') return state.size;
  return isTooSmall(state.size) ? undefined : { cols: cols - sidebarWidth(state), rows: rows - 3 };
}

const isTooSmall = ({ cols, rows }: Size) => cols < MIN_SIZE.cols || rows < MIN_SIZE.rows;

function sidebarWidth({ size, showsSidebar, layout }: ViewState): number {
  // A small grid has no sidebar: each tile has a title of its own, and needs the room.
  if (layout === 'grid' && size.cols < 112) return 0;
  if (!showsSidebar || size.cols < SIDEBAR_FROM_COLS) return 0;
  return size.cols < 110 ? 23 : 30;
}

function addPanes(scene: Scene, view: View, members: MemberInfo[], area: Rect): void {
  const { focus } = view.state;
  const focusedAt = members.findIndex(({ name }) => name === focus);
  const { first, rects } = tile(members.length, focusedAt, area);
  const range = dim(`${first + 1}–${first + rects.length} of ${members.length}`);
  for (const [index, rect] of rects.entries()) {
    const member = members[first + index]!;
    const isFocused = member.name === focus;
    const more = members.length > rects.length && index === 0 ? [range] : undefined;
    scene.panes.push({ name: member.name, rect: below(rect) });
    scene.chrome.push({
      id: `rule ${index}`,
      rect: { ...rect, rows: 1 },
      drawing: { view: 'rule', title: paneTitle(member, isFocused && members.length > 1), aside: more },
      click: () => view.goTo(member.name),
    });
    if (rect.x > area.x) {
      const column = { ...rect, x: rect.x - 1, cols: 1 };
      scene.chrome.push({ id: `divider ${index}`, rect: column, drawing: { view: 'divider' } });
    }
  }
}

function paneTitle(member: MemberInfo, isMarked: boolean): Span[] {
  const { name, client, detail, permissions, role, task } = member;
  const { glyph, word } = memberLook(member);
  const title = [isMarked ? { ...bold(` ${name} `, 'accent'), inverse: true } : bold(name)];
  if (name !== client) title.push(dim(` · ${client}`));
  if (!isPlainShell(member)) title.push(dim(' · '), glyph, plain(' '), word);
  if (detail) title.push(plain(`: ${detail}`));
  if (role) title.push(dim(` · ${role}${task ? ` ${task}` : ''}`));
  if (permissions !== 'normal' && client !== 'shell' && client !== 'command')
    title.push(dim(' · '), toned(permissions, 'alert'));
  return title;
}

function below(rect: Rect): Rect {
  return { ...rect, y: rect.y + 1, rows: rect.rows - 1 };
}
