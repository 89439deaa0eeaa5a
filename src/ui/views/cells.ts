import { inspect } from 'node:util';
import { plainText } from '../../protocol/text.ts';
import { type Cell, COLOURS } from '../surface.ts';

const STYLES = ['bold', 'dim', 'inverse', 'underline'] as const;
/** From a colour's code for text to its code for the background. */
const TO_BACKGROUND = 10;

/** Spans as ANSI text, without Ink, which takes longer than a frame over a screenful of them. */
export function ansiOf(lines: Cell[][], hasColour: boolean): string {
  const spanText = (span: Cell) => {
    const styles = [...STYLES.filter((style) => span[style]), ...(hasColour && span.tone ? [COLOURS[span.tone]] : [])];
    const codes = styles.map((style) => inspect.colors[style]![0]);
    if (span.ground && hasColour) codes.push(inspect.colors[COLOURS[span.ground]]![0] + TO_BACKGROUND);
    // Without colour, a cell of two coloured halves is drawn as a full block.
    const text = span.ground && !hasColour ? '█'.repeat(span.text.length) : plainText(span.text);
    return `\x1b[${[0, ...codes].join(';')}m${text}`;
  };
  return lines.map((spans) => `${spans.map(spanText).join('')}\x1b[0m`).join('\n');
}
