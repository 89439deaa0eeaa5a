// Lists what a map says of one part, under headings.
import { type Edge, isWritten, type MapSymbol, type Part } from '../../tasks/plans/map.ts';
import { decisionsOn, type PartInPlan, questionsOn, withArchitecture } from '../../tasks/plans/parts.ts';

export interface Fact {
  text: string;
  /** Shown below the text. */
  notes?: string[];
  isCode?: boolean;
  /** The neighbouring part that the fact is about. */
  part?: Part;
}

export type Section = [heading: string, facts: Fact[]];

const WHY = { brainstorm: 'Why', architecture: 'Why it is separate', feature: 'Why here' };

/** All that a map says of a part, for briefs and the rendered page. `edges` may be only those of this part. */
export function factsOn(placed: PartInPlan, edges = placed.map.edges): Section[] {
  const { map, part } = placed;
  const texts = (all: string[]) => all.flatMap((text) => (text ? { text } : []));
  const sections: Section[] = [
    ['Open questions', texts(questionsOn(placed))],
    [map.layer === 'brainstorm' ? 'Claim' : 'Purpose', texts([part.purpose])],
    [WHY[map.layer], texts([part.why])],
    ['Detail', texts([part.detail])],
    ['Where', part.where.map((text) => ({ text, isCode: true }))],
    ['Responsible for', texts(part.responsibilities)],
    ['Interfaces', texts(part.interfaces)],
    ['Not its job', texts(boundariesOf(placed))],
    ['Changes', part.surface.filter(isWritten).map(symbolFact)],
    ['Uses, and must not change', part.surface.filter((symbol) => !isWritten(symbol)).map(symbolFact)],
    ['Decided', decisionsOn(placed).map(({ decided, why }) => ({ text: decided, notes: [why] }))],
    ['Neighbours', edges.flatMap((edge) => neighbourFact(placed, edge) ?? [])],
    ['Traces to', texts(part.traces.map(({ id, label }) => label || id))],
    ['Evidence', part.evidence.map(evidenceFact)],
  ];
  return sections.filter(([, facts]) => facts.length > 0);
}

export function boundariesOf(placed: PartInPlan): string[] {
  return [...new Set(withArchitecture(placed).flatMap(({ part }) => part.not))];
}

export function placeOf({ file, line }: MapSymbol): string {
  return file && line ? `${file}:${line}` : file;
}

function symbolFact(symbol: MapSymbol): Fact {
  const { use, name, signature, change, note } = symbol;
  return { text: `${use} ${name}  ${placeOf(symbol)}`.trim(), notes: [signature, change, note], isCode: true };
}

function neighbourFact({ map, part }: PartInPlan, { from, to, kind, label, note }: Edge): Fact | undefined {
  if (from !== part.id && to !== part.id) return undefined;
  const other = map.parts.get(from === part.id ? to : from)!;
  const text = `${from === part.id ? '→' : '←'} ${other.label} (${kind}${label && `: ${label}`})`;
  return { text, notes: [note], part: other };
}

function evidenceFact({ quote, speaker, turn }: Part['evidence'][number]): Fact {
  return { text: `“${quote}”`, notes: [[speaker, turn !== undefined && `turn ${turn}`].filter(Boolean).join(', ')] };
}
