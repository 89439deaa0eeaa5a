import dagre from '@dagrejs/dagre';
import type { Box, Link } from './diagram.ts';

export const BOX = { width: 188, height: 62 };
/** Longer labels of links are cut on the drawing, and whole in the details. */
export const LINK_LABEL_LENGTH = 26;
const LETTER_WIDTH = 6.2;

export interface Point {
  x: number;
  y: number;
}

export interface Route {
  points: Point[];
  label: Point;
  /** The axis that the layers follow. */
  along: keyof Point;
}

export interface Block {
  width: number;
  height: number;
  /** The middle of each box. */
  places: Map<Box, Point>;
  /** For links that were led around the boxes: their bends, and their label's middle. */
  routes: Map<Link, Route>;
}

/** Puts boxes in layers that follow their links. `isRouted` also makes room for the links and their labels. */
export function layered(boxes: Box[], links: Link[], direction: 'LR' | 'RL' | 'TB', isRouted = false): Block {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  const gaps = isRouted ? { nodesep: 30, edgesep: 16, ranksep: 72 } : { nodesep: 12, edgesep: 2, ranksep: 52 };
  graph.setGraph({ rankdir: direction, ...gaps });
  for (const { key } of boxes) graph.setNode(key, { ...BOX });
  const inner = links.filter(({ from, to }) => from !== to && graph.hasNode(from.key) && graph.hasNode(to.key));
  const edgeOf = ({ from, to }: Link, index: number) => ({ v: from.key, w: to.key, name: String(index) });
  for (const [index, link] of inner.entries()) {
    const width = Math.min(link.label.length, LINK_LABEL_LENGTH) * LETTER_WIDTH;
    graph.setEdge(edgeOf(link, index), isRouted ? { width: width + 1, height: 14, labelpos: 'c' } : {});
  }
  // A tree has no crossings to remove, and keeps the order of its map.
  dagre.layout(graph, { disableOptimalOrderHeuristic: inner[0]?.kind === 'branch' });
  const { width = 0, height = 0 } = graph.graph();
  const routes: Block['routes'] = new Map();
  for (const [index, link] of isRouted ? inner.entries() : []) {
    const { points, x, y } = graph.edge(edgeOf(link, index));
    const along = direction === 'TB' ? 'y' : 'x';
    const bends = (points as Point[]).slice(1, -1);
    const start = portOf(graph.node(link.from.key) as Point, bends[0]!, along);
    const end = portOf(graph.node(link.to.key) as Point, bends.at(-1)!, along);
    routes.set(link, { points: [start, ...bends, end], label: { x, y }, along });
  }
  return { width, height, routes, places: new Map(boxes.map((box) => [box, graph.node(box.key) as Point])) };
}

/** Where a link meets a box: on the side that faces the next layer, so that no box of the same layer hides it. */
function portOf(box: Point, bend: Point, along: keyof Point): Point {
  const offset = (axis: keyof Point, size: number) => {
    const distance = bend[axis] - box[axis];
    return size * (axis === along ? Math.sign(distance) / 2 : Math.tanh(distance / (2 * size)) * 0.4);
  };
  return { x: box.x + offset('x', BOX.width), y: box.y + offset('y', BOX.height) };
}
