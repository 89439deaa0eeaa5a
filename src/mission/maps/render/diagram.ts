// A map as boxes and the links between them, for both the page and Mermaid.
import type { Part, PlanMap } from '../../../tasks/plans/map.ts';
import { partsByGroup } from '../outline.ts';

const COLOURS = ['#3b82c4', '#d97a2b', '#1a9c8c', '#8a63c7', '#cf5480', '#6f9a2e', '#b8901c', '#5f7d9c'];
const NO_GROUP = '#7b8494';

const TONES = {
  good: ['decided', 'agreed', 'new'],
  busy: ['extend', 'proposed', 'corrected'],
  alert: ['open', 'unknown'],
  bad: ['rejected'],
  quiet: ['deferred', 'explored', 'exists'],
};

/** The CSS class that colours a status's dot. The status is always written beside the dot too. */
export const toneOf = (status: string) => Object.entries(TONES).find(([, all]) => all.includes(status))?.[0];

export interface Box {
  /** Generated, so that no id from the map reaches the page or Mermaid. */
  key: string;
  label: string;
  colour: string;
  /** The centre and the themes of a brainstorm have a summary in place of a part. */
  part?: Part;
  summary?: string;
}

export interface Link {
  from: Box;
  to: Box;
  /** An edge's kind, or `branch` in a brainstorm. */
  kind: string;
  label: string;
}

export interface Cluster {
  label: string;
  colour: string;
  boxes: Box[];
}

export type Diagram = ReturnType<typeof diagramOf>;

export function diagramOf(map: PlanMap) {
  let count = 0;
  const boxOf = (box: Omit<Box, 'key'>): Box => ({ ...box, key: `n${count++}` });
  const centre =
    map.layer === 'brainstorm' ? boxOf({ label: map.centre, colour: NO_GROUP, summary: map.summary }) : undefined;
  const grouped = partsByGroup(map);
  const byId = new Map<string, Box>();
  const links: Link[] = [];
  const branch = (from: Box, to: Box) => links.push({ from, to, kind: 'branch', label: '' });

  const groups = [...map.groups, { id: '', label: '', summary: '', colour: NO_GROUP }];
  const clusters = groups.flatMap(({ id, label, summary, colour: wanted }, index): Cluster | [] => {
    const colour = /^#([\da-f]{3}){1,2}$/i.test(wanted) ? wanted : COLOURS[index % COLOURS.length]!;
    const theme = centre && id ? boxOf({ label, colour, summary }) : undefined;
    if (theme) branch(centre!, theme);
    const boxes = grouped.get(id)!.map((part) => {
      const box = boxOf({ label: part.label, colour, part });
      byId.set(part.id, box);
      if (theme) branch(byId.get(part.parent) ?? theme, box);
      return box;
    });
    return theme || boxes.length > 0 ? { label, colour, boxes: theme ? [theme, ...boxes] : boxes } : [];
  });
  for (const { from, to, kind, label } of map.edges)
    links.push({ from: byId.get(from)!, to: byId.get(to)!, kind, label });
  return { centre, clusters, links };
}
