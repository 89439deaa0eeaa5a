// The anchors by which a Handoff Record refers to a document's headings.
import { linesIn } from '../../base/markdown.ts';

/** The anchor of each heading, in order. */
export function anchorsIn(text: string): string[] {
  const anchors = new Set<string>();
  const repeats = new Map<string, number>();
  for (const { heading } of linesIn(text)) {
    if (!heading) continue;
    const stem = bareAnchor(heading.title.toLowerCase().replace(/\s/g, '-'));
    let count = repeats.get(stem) ?? 0;
    let anchor = stem;
    while (anchors.has(anchor)) anchor = `${stem}-${++count}`;
    repeats.set(stem, count);
    anchors.add(anchor);
  }
  return [...anchors].filter(Boolean);
}

/** Keeps only letters, digits and hyphens, since tools disagree on underscores, dashes and emoji. */
export function bareAnchor(anchor: string): string {
  return anchor.normalize().replace(/[^\p{L}\p{M}\p{N}-]|\p{Variation_Selector}/gu, '');
}
