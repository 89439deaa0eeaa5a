import { isUtf8 } from 'node:buffer';

const ESC = 0x1b;
const CR = 0x0d;
const LF = 0x0a;
/** A longer line goes through the emulator, which keeps history's chunks small. */
const MAX_LINE_BYTES = 16 * 1024;

/**
 * Finds runs of more than `minLines` lines that hold nothing but text and SGR. Most of such a run would only scroll
 * past, so it can go to history unparsed. A run is its lines' boundaries: n + 1 offsets for n lines.
 */
export function findPlainRuns(bytes: Uint8Array, minLines: number): number[][] {
  const runs: number[][] = [];
  // The first line may finish a sequence or a character that an earlier read began.
  let at = bytes.indexOf(LF) + 1;
  while (at > 0 && at < bytes.length) {
    const run = [at];
    for (let end = endOfPlainLine(bytes, at); end > 0; end = endOfPlainLine(bytes, at)) {
      at = end;
      run.push(at);
    }
    if (run.length > minLines + 1 && isUtf8(bytes.subarray(run[0], at))) runs.push(run);
    at = bytes.indexOf(LF, at) + 1;
  }
  return runs;
}

/** The SGR sequences of plain lines that still have an effect at their end. */
export function lastingStyles(lines: string): string {
  const kept = new Set<string>();
  if (!lines.includes('\x1b')) return '';
  for (let at = lines.lastIndexOf('\x1b'); at >= 0; at = at > 0 ? lines.lastIndexOf('\x1b', at - 1) : -1) {
    // Each one only assigns, so all but the last use of a sequence can go.
    const sequence = lines.slice(at, lines.indexOf('m', at) + 1);
    kept.add(sequence);
    if (/^\x1b\[0*[;m]/.test(sequence)) break;
  }
  return [...kept].reverse().join('');
}

/** The offset after the line's CR LF, or -1 when the line is unfinished or holds any other control. */
function endOfPlainLine(bytes: Uint8Array, start: number): number {
  const limit = Math.min(bytes.length - 1, start + MAX_LINE_BYTES);
  for (let at = start; at < limit; at++) {
    const byte = bytes[at]!;
    if (byte >= 0x20) {
      // DEL, and the C1 controls in UTF-8.
      if (byte === 0x7f || (byte === 0xc2 && bytes[at + 1]! < 0xa0)) return -1;
    } else if (byte === ESC) {
      if (bytes[++at] !== 0x5b) return -1;
      do at++;
      while (at < limit && bytes[at]! >= 0x30 && bytes[at]! <= 0x3b);
      if (bytes[at] !== 0x6d) return -1;
    } else {
      return byte === CR && bytes[at + 1] === LF ? at + 2 : -1;
    }
  }
  return -1;
}
