// Finds the lines of output that are simple enough to go to history without being parsed.
const ESC = 0x1b;
const CR = 0x0d;
const LF = 0x0a;
/** A longer line goes through the emulator, which keeps history's chunks small enough to lay out within a frame. */
const MAX_LINE_BYTES = 128 * 1024;

/** The lines at the start of a growing buffer that hold nothing but text, styles and "erase to the end". */
export class PlainLines {
  /** The offset after each line's CR LF. */
  ends: number[] = [];
  /** This many of the lines are followed by enough others to scroll them out of the emulator. */
  passing = 0;
  /** For each line, the fewest rows that it can take. */
  #rows: number[] = [];
  #rowsAfterPassing = 0;
  #scanned = 0;
  /** The bytes of the unfinished line that may take no cell: sequences, and all outside ASCII. */
  #unsure = 0;

  constructor(
    private readonly cols: number,
    private readonly keptRows: number,
  ) {}

  /** Goes on to `end`. False when it has met a line that is not plain. */
  scan(bytes: Uint8Array, end: number): boolean {
    let at = this.#scanned;
    let unsure = this.#unsure;
    // Each step may look one byte ahead.
    for (const limit = end - 1; at < limit; at++) {
      const ascii = endOfAscii(bytes, at, limit);
      at = endOfUnicode(bytes, ascii, limit);
      unsure += at - ascii;
      if (at === limit) break;
      const byte = bytes[at]!;
      if (byte >= 0x20 && byte < 0x7f) continue;
      if (byte === ESC) {
        if (bytes[at + 1] !== 0x5b) return false;
        let final = at + 2;
        while (final < end && bytes[final]! >= 0x30 && bytes[final]! <= 0x3b) final++;
        if (final === end) break;
        if (bytes[final] !== 0x6d && (bytes[final] !== 0x4b || final > at + 2)) return false;
        unsure += final + 1 - at;
        at = final;
      } else if (byte < 0x20) {
        if (byte !== CR || bytes[at + 1] !== LF || !this.#add(at++, unsure)) return false;
        unsure = 0;
      }
      // DEL, and the C1 controls in UTF-8.
      else if (byte === 0x7f || (byte === 0xc2 && bytes[at + 1]! < 0xa0)) return false;
      else unsure++;
    }
    this.#scanned = at;
    this.#unsure = unsure;
    return end - (this.ends.at(-1) ?? 0) <= MAX_LINE_BYTES;
  }

  /** The passing lines have been cut from the buffer. */
  dropPassing(): void {
    const length = this.ends[this.passing - 1]!;
    this.ends = this.ends.slice(this.passing).map((end) => end - length);
    this.#rows = this.#rows.slice(this.passing);
    this.#scanned -= length;
    this.passing = 0;
  }

  #add(textEnd: number, unsure: number): boolean {
    const length = textEnd - (this.ends.at(-1) ?? 0);
    if (length > MAX_LINE_BYTES) return false;
    const rows = Math.ceil((length - unsure) / this.cols) || 1;
    this.ends.push(textEnd + 2);
    this.#rows.push(rows);
    this.#rowsAfterPassing += rows;
    while (this.#rowsAfterPassing - this.#rows[this.passing]! >= this.keptRows)
      this.#rowsAfterPassing -= this.#rows[this.passing++]!;
    return true;
  }
}

// Nearly all of a flood's bytes pass these two loops. Apart, V8 optimises them sooner and has no cause to undo it.

function endOfAscii(bytes: Uint8Array, at: number, limit: number): number {
  while (at < limit && (bytes[at]! - 0x20) >>> 0 < 0x5f) at++;
  return at;
}

function endOfUnicode(bytes: Uint8Array, at: number, limit: number): number {
  while (at < limit && bytes[at]! > 0x7f && bytes[at] !== 0xc2) at++;
  return at;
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
