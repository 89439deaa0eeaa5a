// Finds the lines of output that are simple enough to go to history without being parsed.
const ESC = 0x1b;
const CR = 0x0d;
const LF = 0x0a;
/** A longer line goes through the emulator, which keeps history's chunks small. */
const MAX_LINE_BYTES = 16 * 1024;

const UNFINISHED = 0;
export const NOT_PLAIN = -1;

/** For a line that holds nothing but text, styles and "erase to the end": the offset after its CR LF. */
export function endOfPlainLine(bytes: Uint8Array, start: number, end: number): number {
  const limit = Math.min(end - 1, start + MAX_LINE_BYTES);
  for (let at = start; at < limit; at++) {
    const byte = bytes[at]!;
    if (byte >= 0x20 && byte < 0x7f) continue;
    if (byte === ESC) {
      if (bytes[++at] !== 0x5b) return NOT_PLAIN;
      const first = ++at;
      while (at < limit && bytes[at]! >= 0x30 && bytes[at]! <= 0x3b) at++;
      if (at < limit && bytes[at] !== 0x6d && (bytes[at] !== 0x4b || at > first)) return NOT_PLAIN;
    } else if (byte < 0x20) return byte === CR && bytes[at + 1] === LF ? at + 2 : NOT_PLAIN;
    // DEL, and the C1 controls in UTF-8.
    else if (byte === 0x7f || (byte === 0xc2 && bytes[at + 1]! < 0xa0)) return NOT_PLAIN;
  }
  return limit === end - 1 ? UNFINISHED : NOT_PLAIN;
}

/** The SGR sequences of plain lines that still have an effect at their end. */
export function lastingStyles(lines: string): string {
  const kept = new Set<string>();
  if (!lines.includes('\x1b')) return '';
  for (let at = lines.lastIndexOf('\x1b'); at >= 0; at = at > 0 ? lines.lastIndexOf('\x1b', at - 1) : -1) {
    if (lines[at + 2] === 'K') continue;
    // An SGR sequence only assigns, so only the last use of each one matters.
    const sequence = lines.slice(at, lines.indexOf('m', at) + 1);
    kept.add(sequence);
    if (/^\x1b\[0*[;m]/.test(sequence)) break;
  }
  return [...kept].reverse().join('');
}
