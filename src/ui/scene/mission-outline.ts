import type { Mission, MissionItem } from '../../protocol/mission.ts';

export interface OutlineRow {
  kind: 'item' | 'artifact';
  item: MissionItem;
  depth: number;
  /** Its branch is closed and has children. */
  isFolded: boolean;
}

// Ranks of rows. A short panel keeps the lowest ranks.
const ACTIVE = 0;
const ARTIFACT = 1;
const ANCESTOR = 2;
const QUEUED = 3;
const DONE = 4;

/** The rows of each rank, with their place in the document. */
type Ranked = { row: OutlineRow; order: number }[][];
const outlines = new WeakMap<Mission, Ranked>();

/** The rows to show in `room` lines. Artifacts rank below every active row, so none is shown without its item. */
export function outline(mission: Mission, room: number): { rows: OutlineRow[]; hidden: number } {
  const ranked = outlines.get(mission) ?? rank(mission);
  outlines.set(mission, ranked);
  const kept = ranked.flatMap((rows) => rows.slice(0, room)).slice(0, room);
  const total = ranked.reduce((sum, rows) => sum + rows.length, 0);
  return { rows: kept.sort((a, b) => a.order - b.order).map(({ row }) => row), hidden: total - kept.length };
}

function rank(mission: Mission): Ranked {
  const top = mission.tasks ?? mission.lanes ?? [];
  const open = new Set<MissionItem>();
  const markOpen = (item: MissionItem): boolean => {
    const isOpen = (item.tasks ?? []).filter(markOpen).length > 0 || item.active === true;
    if (isOpen) open.add(item);
    return isOpen;
  };
  top.forEach(markOpen);

  const ranked: Ranked = [[], [], [], [], []];
  let order = 0;
  const add = (item: MissionItem, depth: number) => {
    const row: OutlineRow = { kind: 'item', item, depth, isFolded: !open.has(item) && Boolean(item.tasks?.length) };
    ranked[item.active ? ACTIVE : open.has(item) ? ANCESTOR : item.done ? DONE : QUEUED]!.push({ row, order: order++ });
    if (item.active && item.artifact?.trim())
      ranked[ARTIFACT]!.push({ row: { ...row, kind: 'artifact' }, order: order++ });
    if (open.has(item)) for (const child of item.tasks ?? []) add(child, depth + 1);
  };
  for (const item of top) add(item, 0);
  return ranked;
}
