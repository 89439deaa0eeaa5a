export interface Line {
  /** From 1. */
  number: number;
  text: string;
}

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}#{1,6}[ \t]+(.*)/s;
const BULLET = /^([-*+•]|\d+[.)])(\s|$)/;

/** A no-break space looks like any other to whoever wrote it. */
export function linesIn(text: string): Line[] {
  const plain = text.replace(/^\ufeff/, '').replaceAll('\u00a0', ' ');
  return plain.split(/\r\n?|\n/).map((line, index) => ({ number: index + 1, text: line.trimEnd() }));
}

/** The lines outside code fences. A fence that is never closed runs to the end, as in CommonMark. */
export function proseIn(text: string): Line[] {
  let open = '';
  return linesIn(text).filter((line) => {
    const fence = FENCE.exec(line.text)?.[1];
    if (!open && !fence) return true;
    if (!open) open = fence!;
    else if (fence?.startsWith(open) && fence === line.text.trim()) open = '';
    return false;
  });
}

/** The last section with this very `## ` heading, which is its first line. */
export function sectionIn(prose: Line[], heading: string): Line[] | undefined {
  const start = prose.findLastIndex(({ text }) => text === heading);
  if (start < 0) return undefined;
  const end = prose.findIndex(({ text }, index) => index > start && text.startsWith('## '));
  return prose.slice(start, end < 0 ? undefined : end);
}

/** List items with their bullets. What is indented under an item is part of it, and other prose is passed by. */
export function itemsIn(lines: Line[]): Line[] {
  const items: Line[] = [];
  let depth = Number.POSITIVE_INFINITY;
  for (const { number, text } of lines) {
    const body = text.trimStart();
    const indent = text.length - body.length;
    if (indent > depth) items.at(-1)!.text += ` ${body}`;
    else if (BULLET.test(body)) {
      items.push({ number, text: body });
      depth = indent;
    } else if (body) depth = Number.POSITIVE_INFINITY;
  }
  return items;
}

export function isNone({ text }: Line): boolean {
  return /^- +none\.?$/i.test(text);
}

/** The anchor of each heading, in order. */
export function anchorsIn(text: string): string[] {
  const anchors = new Set<string>();
  const repeats = new Map<string, number>();
  for (const line of proseIn(text)) {
    const title = HEADING.exec(line.text)?.[1]?.replace(/\s#+$/, '');
    if (title === undefined) continue;
    const stem = bareAnchor(title.trim().toLowerCase().replace(/\s/g, '-'));
    let count = repeats.get(stem) ?? 0;
    let anchor = stem;
    while (anchors.has(anchor)) anchor = `${stem}-${++count}`;
    repeats.set(stem, count);
    anchors.add(anchor);
  }
  return [...anchors].filter(Boolean);
}

/** Only letters, digits and hyphens, since tools disagree on underscores, dashes and emoji. */
export function bareAnchor(anchor: string): string {
  return anchor.normalize().replace(/[^\p{L}\p{M}\p{N}-]|\p{Variation_Selector}/gu, '');
}
