// A self-contained HTML page. Its security policy allows only its own style and script, and no fetching.
import { createHash } from 'node:crypto';
import { plural } from '../../../protocol/text.ts';
import type { Edge, Part, PlanMap } from '../../../tasks/plans/map.ts';
import { questionsOn } from '../../../tasks/plans/parts.ts';
import type { Plan } from '../../../tasks/plans/plan.ts';
import { type Fact, factsOn, type Section } from '../facts.ts';
import { type Box, type Diagram, diagramOf, toneOf } from './diagram.ts';
import { draw } from './drawing.ts';
import { html, Markup } from './markup.ts';
import style from './page.css' with { type: 'text' };
import script from './viewer.js' with { type: 'text' };

type Keys = Map<Part | undefined, string>;

export function pageOf(plan: Plan, map: PlanMap): string {
  const diagram = diagramOf(map);
  const boxes = [diagram.centre ?? [], ...diagram.clusters.map((cluster) => cluster.boxes)].flat();
  const keys: Keys = new Map(boxes.flatMap(({ part, key }) => (part ? [[part, key]] : [])));
  const edges = new Map<string, Edge[]>([...map.parts.keys()].map((id) => [id, []]));
  for (const edge of map.edges) for (const id of new Set([edge.from, edge.to])) edges.get(id)!.push(edge);
  const sectionsOf = ({ part, summary }: Box): Section[] =>
    part ? factsOn({ plan, map, part }, edges.get(part.id)) : summary ? [['Summary', [{ text: summary }]]] : [];
  const hash = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${hash(style)}; script-src ${hash(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${map.title}</title>
<link rel="icon" href="data:,">
<style>${new Markup(style)}</style>
<header><h1>${map.title}</h1><p>${map.layer} map · ${plural(map.parts.size, diagram.centre ? 'idea' : 'part')}</p>
<input id="search" type="search" placeholder="Find a node" aria-label="Find a node">
<nav><button id="out" aria-label="Zoom out">−</button><button id="in" aria-label="Zoom in">+</button><button id="fit">Fit</button></nav></header>
<main>${draw(diagram)}</main>
<aside aria-live="polite">${overview(plan, map, diagram, keys)}
${boxes.map((box) => details(box, sectionsOf(box), keys))}</aside>
<script type="module">${new Markup(script)}</script>
</html>
`.text;
}

function overview(plan: Plan, map: PlanMap, { clusters, links }: Diagram, keys: Keys): Markup {
  const parts = [...map.parts.values()];
  const counts = new Map<string, number>();
  for (const { status } of parts) counts.set(status, (counts.get(status) ?? 0) + 1);
  const questions = parts.flatMap((part) =>
    questionsOn({ plan, map, part }).map((text) => ({ text, part, notes: [part.label] })),
  );
  const kinds = [...new Set(links.map(({ kind }) => kind))].filter((kind) => kind !== 'branch');
  const swatch = (colour: string) =>
    html`<svg color="${colour}" viewBox="0 0 12 12"><rect width="12" height="12" rx="3"/></svg>`;
  const legend = [
    clusters.map(({ label, colour }) => label && html`<li>${swatch(colour)}${label}</li>`),
    kinds.map((kind) => html`<li><svg class="link ${kind}" viewBox="0 0 28 12"><path d="M0 6h27"/></svg>${kind}</li>`),
  ];
  return html`<article id="overview"><h2>Overview</h2><p>${map.summary}</p>
<p class="chips">${[...counts].map(([status, count]) => chip(status, `${count} ${status}`))}</p>
${questions.length > 0 && section(['Open questions', questions], keys)}
<h3>Key</h3><ul class="legend">${legend}</ul>
<p class="hint">Select a node for its details. Drag to move, scroll to zoom.</p></article>`;
}

function details({ key, label, part }: Box, sections: Section[], keys: Keys): Markup {
  const chips =
    part &&
    html`<p class="chips">${chip(part.status, part.status)}${part.kind && html`<span>${part.kind}</span>`}<span><code>${part.id}</code></span></p>`;
  return html`<article id="${key}"><a href="#" class="back">← Overview</a><h2>${label}</h2>${chips}${sections.map((each) => section(each, keys))}</article>\n`;
}

function section([heading, facts]: Section, keys: Keys): Markup {
  const item = ({ text, notes = [], isCode, part }: Fact) => {
    const body = part ? html`<a href="#${keys.get(part)}">${text}</a>` : isCode ? html`<code>${text}</code>` : text;
    return html`<li>${body}${notes.map((note) => note && html`<small>${note}</small>`)}</li>`;
  };
  return html`<h3>${heading}</h3><ul data-about="${heading}">${facts.map(item)}</ul>`;
}

const chip = (status: string, text: string) => html`<span><i class="${toneOf(status)}"></i>${text}</span>`;
