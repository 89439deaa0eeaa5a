// Draws a map's diagram as SVG.
import { type Box, type Diagram, type Link, toneOf } from './diagram.ts';
import { BOX, type Layout, LINK_LABEL_LENGTH, layOut, type Point, type Route } from './layout.ts';
import { html, type Markup } from './markup.ts';

/** In pixels. Longer links between frames are faint until selected, or they would hide everything else. */
const FAR = 700;

export function draw(diagram: Diagram): Markup {
  const layout = layOut(diagram);
  const { width, height, frames, places } = layout;
  const links = diagram.links.filter(({ from }) => places.has(from));
  return html`<svg id="drawing" viewBox="0 0 ${width} ${height}">
<marker id="arrow" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 1 10 5 0 9z"/></marker>
${frames.map(drawFrame)}${links.map((link) => drawLink(link, layout))}${[...places].map(([box, at]) => drawBox(box, at))}</svg>`;
}

function drawFrame({ x, y, width, height, cluster: { label, colour } }: Layout['frames'][number]): Markup {
  return html`<g class="frame" color="${colour}"><rect x="${x}" y="${y}" width="${width}" height="${height}" rx="18"/><text x="${x + 24}" y="${y + 42}">${cut(label, width / 17)}</text></g>\n`;
}

function drawBox({ key, label, colour, part }: Box, { x, y }: Point): Markup {
  const { width, height } = BOX;
  const shape = html`<rect x="${-width / 2}" y="${-height / 2}" width="${width}" height="${height}" rx="${part ? 10 : 24}"/>`;
  const stripe = html`<path class="stripe" d="M${8 - width / 2} ${12 - height / 2}v${height - 24}"/>`;
  const count = part?.open.length;
  const badge = count ? html`<b class="badge" title="Open questions">${count} open</b>` : '';
  const status =
    part &&
    html`<small><i class="${toneOf(part.status)}"></i>${part.status}${part.kind && ` · ${part.kind}`}${badge}</small>`;
  return html`<a href="#${key}" class="node ${part?.status ?? 'theme'}" data-key="${key}" color="${colour}" transform="translate(${x} ${y})">${shape}${part && stripe}<foreignObject x="${-width / 2}" y="${-height / 2}" width="${width}" height="${height}"><div><span>${label}</span>${status}</div></foreignObject></a>\n`;
}

function drawLink(link: Link, { places, routes }: Layout): Markup {
  const { from, to, kind, label } = link;
  const route = routes.get(link);
  const [start, end] = [places.get(from)!, places.get(to)!];
  const path = route ? through(route) : between(start, end);
  const text =
    route && label && html`<text x="${route.label.x}" y="${route.label.y + 4}">${cut(label, LINK_LABEL_LENGTH)}</text>`;
  const isFar = !route && kind !== 'branch' && Math.hypot(end.x - start.x, end.y - start.y) > FAR;
  return html`<g class="link ${kind}${isFar && ' far'}" data-from="${from.key}" data-to="${to.key}" color="${to.colour}"><path d="${path}"/>${text}</g>\n`;
}

/** A curve that passes each point in the direction of the layers. */
function through({ points, along }: Route): Markup {
  const curves = points.slice(1).map((to, index) => {
    const from = points[index]!;
    const middle = { [along]: (from[along] + to[along]) / 2 };
    return html`C${[{ ...from, ...middle }, { ...to, ...middle }, to].map(({ x, y }) => html` ${x} ${y}`)}`;
  });
  return html`M${points[0]!.x} ${points[0]!.y}${curves}`;
}

/** A curve from the side of one box to the side of another. Within one column, both ends are on the right. */
function between(from: Point, to: Point): Markup {
  const isColumn = Math.abs(to.x - from.x) < BOX.width;
  const leaves = isColumn || to.x > from.x ? 1 : -1;
  const arrives = isColumn ? 1 : -leaves;
  const [start, end] = [from.x + (leaves * BOX.width) / 2, to.x + (arrives * BOX.width) / 2];
  const pull = isColumn ? 40 : Math.abs(end - start) / 2;
  const spread = from === to ? 14 : 0;
  const [top, bottom] = [from.y - spread, to.y + spread];
  return html`M${start} ${top}C${start + leaves * pull} ${top} ${end + arrives * pull} ${bottom} ${end} ${bottom}`;
}

function cut(text: string, length: number): string {
  return text.length > length ? `${[...text].slice(0, length - 1).join('')}…` : text;
}
