// Decides where the boxes and links of a map's diagram go.
import dagre from '@dagrejs/dagre';
import type { Box, Cluster, Diagram, Link } from './diagram.ts';

export const BOX = { width: 188, height: 62 };
/** Longer labels of links are cut on the drawing, and whole in the details. */
export const LINK_LABEL_LENGTH = 26;
const LETTER_WIDTH = 6.2;
/** Layout time grows much faster than the graph, so a larger map is laid out in pieces of this size. */
const PIECE = { boxes: 48, links: 96 };
const FRAME = { padding: 24, heading: 40, gap: 48 };
/** Width divided by height of the drawing area on a common screen. */
const ASPECT = 1.3;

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

interface Block {
  width: number;
  height: number;
  /** The middle of each box. */
  places: Map<Box, Point>;
  /** For links that were led around the boxes: their bends, and their label's middle. */
  routes: Map<Link, Route>;
}

export interface Layout extends Block {
  frames: (Point & { width: number; height: number; cluster: Cluster })[];
}

export function layOut({ centre, clusters, links }: Diagram): Layout {
  const boxes = clusters.flatMap((cluster) => cluster.boxes);
  if (centre && boxes.length <= 2 * PIECE.boxes) return { ...aroundCentre(centre, clusters, links), frames: [] };
  if (boxes.length > PIECE.boxes || links.length > PIECE.links) return inFrames(clusters, links);
  return { ...bestFit(layered(boxes, links, 'LR', true), layered(boxes, links, 'TB', true)), frames: [] };
}

function bestFit(a: Block, b: Block): Block {
  const span = ({ width, height }: Block) => Math.max(width, height * ASPECT);
  return span(a) <= span(b) ? a : b;
}

/** Lays out a brainstorm, with half of the themes on each side of the centre. */
function aroundCentre(centre: Box, clusters: Cluster[], links: Link[]): Block {
  const total = clusters.reduce((sum, { boxes }) => sum + boxes.length, 0);
  const sides: [Box[], Box[]] = [[], []];
  for (const { boxes } of clusters)
    sides[sides[1].length > 0 || sides[0].length + boxes.length / 2 > total / 2 ? 1 : 0].push(...boxes);
  const places: Block['places'] = new Map();
  for (const [index, side] of sides.entries()) {
    const half = layered([centre, ...side], links, index === 0 ? 'LR' : 'RL');
    const origin = { x: half.places.get(centre)!.x, y: half.height / 2 };
    for (const [box, { x, y }] of half.places) places.set(box, { x: x - origin.x, y: y - origin.y });
  }
  places.set(centre, { x: 0, y: 0 });
  const extent = (axis: 'x' | 'y', size: number) => {
    const all = [...places.values()].map((point) => point[axis]);
    const start = Math.min(...all) - size / 2;
    for (const point of places.values()) point[axis] -= start;
    return Math.max(...all) + size / 2 - start;
  };
  return { width: extent('x', BOX.width), height: extent('y', BOX.height), places, routes: new Map() };
}

/** Puts each group in a frame, or a large group in several, and sets the frames in rows. */
function inFrames(clusters: Cluster[], links: Link[]): Layout {
  const outgoing = new Map(clusters.flatMap(({ boxes }) => boxes.map((box): [Box, Link[]] => [box, []])));
  for (const link of links) outgoing.get(link.from)?.push(link);
  const pieces = clusters.flatMap((cluster) => {
    const count = Math.ceil(cluster.boxes.length / PIECE.boxes);
    const size = Math.ceil(cluster.boxes.length / count);
    return Array.from({ length: count }, (_, index) => {
      const boxes = cluster.boxes.slice(index * size, (index + 1) * size);
      const own = boxes.flatMap((box) => outgoing.get(box)!).filter(({ to }) => boxes.includes(to));
      const { width, height, places } =
        own.length > 0 ? layered(boxes, own.slice(0, PIECE.links), 'LR') : inGrid(boxes);
      return { cluster, places, width: width + 2 * FRAME.padding, height: height + 2 * FRAME.padding + FRAME.heading };
    });
  });
  const area = pieces.reduce((sum, { width, height }) => sum + (width + FRAME.gap) * (height + FRAME.gap), 0);
  const rowWidth = Math.sqrt(area * ASPECT) * 1.15;
  const layout: Layout = { width: 0, height: 0, places: new Map(), routes: new Map(), frames: [] };
  let [x, y] = [0, 0];
  for (const { places, ...frame } of pieces) {
    if (x > 0 && x + frame.width > rowWidth) [x, y] = [0, layout.height + FRAME.gap];
    layout.frames.push({ ...frame, x, y });
    for (const [box, at] of places)
      layout.places.set(box, { x: x + FRAME.padding + at.x, y: y + FRAME.padding + FRAME.heading + at.y });
    layout.width = Math.max(layout.width, x + frame.width);
    layout.height = Math.max(layout.height, y + frame.height);
    x += frame.width + FRAME.gap;
  }
  return layout;
}

/** For boxes with no links between them, which a layered layout would put in one tall column. */
function inGrid(boxes: Box[]): Omit<Block, 'routes'> {
  const columns = Math.ceil(Math.sqrt(boxes.length / 2.5));
  const [across, down] = [BOX.width + FRAME.padding, BOX.height + FRAME.padding];
  const placeAt = (index: number) => ({
    x: (index % columns) * across + BOX.width / 2,
    y: Math.floor(index / columns) * down + BOX.height / 2,
  });
  return {
    width: columns * across - FRAME.padding,
    height: Math.ceil(boxes.length / columns) * down - FRAME.padding,
    places: new Map(boxes.map((box, index) => [box, placeAt(index)])),
  };
}

/** Puts boxes in layers that follow their links. `isRouted` also makes room for the links and their labels. */
function layered(boxes: Box[], links: Link[], direction: 'LR' | 'RL' | 'TB', isRouted = false): Block {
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
