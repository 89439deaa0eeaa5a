// The Office in the whole window: a header, the floor and the billboard, the tabs, the command bar and the keys.
import type { OfficeFeed } from '../../protocol/office.ts';
import { needCount } from '../../protocol/snapshot.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import type { Point, Rect, Size } from '../../pty/types.ts';
import { contains } from '../../pty/types.ts';
import { justify } from '../diff/text.ts';
import { fieldSpans, textOf } from '../field.ts';
import type { Surface } from '../scene/scene.ts';
import { bold, type Cell, dim, type Hint, hints, plain, type Span, toned, widthOf } from '../surface.ts';
import { flatBillboard, tallBillboard } from './billboard.ts';
import { BAR_HINTS } from './command-bar.ts';
import { entriesOf, linesOf, nameSpan, TABS, type Tab } from './entries.ts';
import { drawFloor } from './floor.ts';
import { planFloor } from './floor-plan.ts';
import type { OfficePage } from './page.ts';

/** From this size on, the billboard stands beside the floor. */
const WIDE: Size = { cols: 120, rows: 30 };
/** The floor's height: enough for two rows of names and their walls, for sprites, and the most that furniture can fill. */
const FLOOR_ROWS = { least: 5, sprites: 11, most: 26 };
const EMPTY: Record<Tab, string> = {
  Events: 'Nothing has happened yet.',
  Dialogue: 'Nothing has been said yet.',
  Terminal: "No commands yet. Space shows the selected member's screen.",
};

export function officeSurfaces(page: OfficePage, feed: OfficeFeed): Surface[] {
  const { log, bar, showing } = page;
  const { cols, rows } = page.view.state.size;
  const surfaces: Surface[] = [];
  let y = 0;
  const add = (id: string, height: number, lines: Cell[][], click?: Surface['click'], place?: Partial<Rect>) => {
    const rect = { x: 0, y, cols, rows: height, ...place };
    surfaces.push({ id: `office ${id}`, rect, drawing: { view: 'cells', lines }, click });
    if (!place) y += height;
  };

  add('header', 1, [header(page, cols)]);
  const side = cols >= WIDE.cols && rows >= WIDE.rows ? Math.min(52, Math.round(cols * 0.28)) : 0;
  const flat = side > 0 || log.isLarge ? [] : flatBillboard(showing, cols).slice(0, rows - 6);
  if (flat.length > 0) add('billboard', flat.length, flat, () => page.openPipeline());
  const floorRows = log.isLarge ? 0 : floorHeight(rows - y - 3);
  if (floorRows === 0) page.motion.stop();
  else {
    const place = { x: cols - side, cols: side, rows: floorRows };
    if (side > 0) add('billboard', floorRows, tallBillboard(showing, place), () => page.openPipeline(), place);
    const { lines, click } = floor(page, { cols: cols - side, rows: floorRows });
    add('floor', floorRows, lines, click, { cols: cols - side });
    y += floorRows;
  }
  const body = { cols, rows: rows - y - 3 };
  const logLines = logRows(page, feed, body);
  add('tabs', 1, [tabs(page, cols)], ({ x }) => log.change({ tab: tabAt(x) ?? log.tab }));
  add('log', body.rows, logLines);
  add('bar', 1, [bar.spans(cols)], () => Object.assign(bar, { hasKeys: true }));
  add('keys', 1, [keys(page, cols)]);
  return surfaces;
}

/** The floor's part of the rows that it shares with the log. */
function floorHeight(rows: number): number {
  const height = Math.min(FLOOR_ROWS.most, Math.max(FLOOR_ROWS.sprites, Math.round(rows * 0.64)), rows - 3);
  return height < FLOOR_ROWS.least ? 0 : height;
}

function floor(page: OfficePage, size: Size): { lines: Cell[][]; click(point: Point): void } {
  const { occupants, selected } = page;
  const plan = planFloor(size, occupants, selected?.name);
  const click = (point: Point) => {
    const seat = plan.rooms.flatMap(({ seats }) => seats).find(({ rect }) => contains(rect, point));
    if (seat) page.visit(seat.occupant);
  };
  return { lines: drawFloor(plan, page.motion.advance(plan, occupants), selected?.name), click };
}

function header({ view, selected }: OfficePage, cols: number): Span[] {
  const { snapshot, keymap } = view.state;
  const { name, members, needs } = snapshot;
  const working = members.filter(({ state }) => state === 'working').length;
  const right = [
    ...(cols >= WIDE.cols ? [dim(` ${plural(members.length, 'member')} · ${working} at work `)] : []),
    ...(needs.length > 0 ? [{ ...bold(` ${needCount(needs.length)} `, 'alert'), inverse: true }, plain(' ')] : []),
  ];
  const who = selected
    ? [selected.glyph, bold(` ${selected.name}`), dim(` · ${selected.about}`)]
    : [dim('Nobody is in. '), ...hints([[keymap.chord('summon'), 'summons']])];
  const crew = cols < 72 ? [] : [dim(' · '), bold(oneLine(name, 24))];
  return justify([bold(' Office', 'accent'), ...crew, plain('   '), ...who], right, cols);
}

const tabLabel = (tab: Tab) => ` ${tab} `;

function tabAt(x: number): Tab | undefined {
  const labels = TABS.map(tabLabel);
  return TABS.find((_, index) => x <= labels.slice(0, index + 1).join('').length);
}

function tabs({ log }: OfficePage, cols: number): Span[] {
  const labels = TABS.map((tab) =>
    tab === log.tab ? { ...bold(tabLabel(tab), 'accent'), inverse: true } : plain(tabLabel(tab)),
  );
  const query = oneLine(textOf(log.query), 20);
  const notes = [
    ...(log.source ? [dim(' only '), nameSpan(log.source), plain(' ')] : []),
    ...(query ? [toned(` /${query} `, 'alert')] : []),
    ...(log.rowsBack > 0 ? [toned(` ↑${log.rowsBack} `, 'alert')] : []),
  ];
  return justify([dim('─'), ...labels, dim('─'), ...notes], [], cols, dim('─'));
}

function logRows({ log, bar, view }: OfficePage, feed: OfficeFeed, size: Size): Span[][] {
  const { tab, source } = log;
  const entries = entriesOf(tab, view.state.snapshot, feed, bar.requests);
  // A shell, or a client whose hooks report no commands, has only its screen to show.
  if (tab === 'Terminal' && source && !entries.some(({ sources }) => sources.includes(source))) {
    const screen = linesOf(feed.screenOf(source).join('\n')).map((line) => [plain(line.trimEnd())]);
    if (screen.length > 0) entries.push({ at: 0, sources: [source], lines: () => screen });
  }
  const rows = log.rows(entries, size);
  if (rows.length > 0) return rows;
  return [[dim(` ${entries.length > 0 ? 'Nothing matches. Esc shows everything.' : EMPTY[tab]}`)]];
}

function keys({ log, bar, showing, selected }: OfficePage, cols: number): Span[] {
  if (log.isSearching) return [bold(' Search: ', 'accent'), ...fieldSpans(log.query, cols - 10, true)];
  if (bar.hasKeys) return [plain(' '), ...hints(BAR_HINTS, cols - 2)];
  const pairs: Hint[] = [
    [selected ? '←→' : '', 'select'],
    [selected?.isMember ? 'Enter' : '', 'pane'],
    ['Tab', 'tabs'],
    [showing.pipeline ? 'r' : '', 'report'],
    [showing.count > 1 ? '[ ]' : '', 'pipelines'],
    ['Esc', 'back'],
    ['f', 'filter'],
    ['/', 'search'],
    ['z', log.isLarge ? 'floor' : 'enlarge'],
    ['i', 'Needs you'],
  ];
  const right = [...hints([['?', 'keys']]), plain(' ')];
  return justify([plain(' '), ...hints(pairs, cols - widthOf(right) - 3)], right, cols);
}
