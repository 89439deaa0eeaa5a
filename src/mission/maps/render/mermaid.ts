// Writes a map as a Mermaid flowchart.
import type { PlanMap } from '../../../tasks/plans/map.ts';
import { type Box, diagramOf } from './diagram.ts';

const ARROWS: Record<string, string> = { branch: '---', data: '-->', depends: '-.->', control: '==>', event: '--o' };

export function mermaidOf(map: PlanMap): string {
  const { centre, clusters, links } = diagramOf(map);
  const lines = centre ? [nodeOf(centre)] : [];
  for (const [index, { label, boxes }] of clusters.entries()) {
    const nodes = boxes.map(nodeOf);
    if (centre || !label) lines.push(...nodes);
    else lines.push(`subgraph g${index}[${quoted(label)}]`, ...nodes.map((node) => `  ${node}`), 'end');
  }
  for (const { from, to, kind, label } of links)
    lines.push(`${from.key} ${ARROWS[kind]}${label && `|${quoted(label)}|`} ${to.key}`);
  return `flowchart LR\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

function nodeOf({ key, label, part }: Box): string {
  return part ? `${key}[${quoted(`${label} · ${part.status}`)}]` : `${key}([${quoted(label)}])`;
}

/** Mermaid reads HTML, Markdown and directives even between quotes, so nearly all punctuation becomes an entity. */
function quoted(text: string): string {
  return `"${text.replace(/[!-+:->@[-`{-~]/g, (mark) => `#${mark.charCodeAt(0)};`)}"`;
}
