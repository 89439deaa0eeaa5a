// A parsed diff, kept compact so that a very large one stays quick.
/** A longer line is kept as several pieces, so that nothing done to one line can take long. */
export const PIECE_LENGTH = 1000;

const KINDS = ['gap', 'file', 'hunk', 'note', 'context', 'added', 'removed'] as const;
const FIELDS = 6;

export type Kind = (typeof KINDS)[number];

export interface PatchFile {
  path: string;
  /** Differs from `path` after a rename. */
  oldPath: string;
  status: 'A' | 'D' | 'M' | 'R';
  /** What its lines do not show, such as a new mode. */
  notes: string[];
  added: number;
  removed: number;
  /** The index of its heading. */
  start: number;
}

export interface Line {
  kind: Kind;
  /** Where its text lies in the patch, without the sign. */
  start: number;
  end: number;
  /** The numbers that it has, or that the next line has, in the old and the new file. */
  oldNumber: number;
  newNumber: number;
  /** This piece continues the long line of the piece before it. */
  isRest: boolean;
}

/** git's text with an index of its lines. The index is one array of numbers, which the garbage collector need not walk. */
export class Patch {
  readonly files: PatchFile[] = [];
  /** The index of each hunk's heading. */
  readonly hunks: number[] = [];
  length = 0;
  added = 0;
  removed = 0;
  #fields = new Int32Array(1024 * FIELDS);

  constructor(readonly text: string) {}

  add(kind: Kind, start: number, end: number, oldNumber: number, newNumber: number, isRest = false): void {
    let at = this.length++ * FIELDS;
    if (at === this.#fields.length) {
      const larger = new Int32Array(2 * at);
      larger.set(this.#fields);
      this.#fields = larger;
    }
    const fields = this.#fields;
    fields[at++] = KINDS.indexOf(kind);
    fields[at++] = start;
    fields[at++] = end;
    fields[at++] = oldNumber;
    fields[at++] = newNumber;
    fields[at] = Number(isRest);
  }

  /** An index outside the patch gives a gap. */
  line(index: number): Line {
    const field = (offset: number) => this.#fields[index * FIELDS + offset] ?? 0;
    return {
      kind: KINDS[field(0)]!,
      start: field(1),
      end: field(2),
      oldNumber: field(3),
      newNumber: field(4),
      isRest: field(5) === 1,
    };
  }

  textOf({ start, end }: Line): string {
    return this.text.slice(start, end);
  }

  /** The position in `files` of the file that a line belongs to. */
  fileAt(index: number): number {
    return lastWhere(this.files.length, (at) => this.files[at]!.start <= index);
  }

  /** The index after a file's last line. */
  endOf(file: number): number {
    return (this.files[file + 1]?.start ?? this.length + 1) - 1;
  }

  /** The first piece of the line that this piece belongs to. */
  firstPiece(index: number): number {
    let first = index;
    while (this.line(first).isRest) first--;
    return first;
  }
}

export const isCode = ({ kind }: Line): boolean => kind === 'context' || kind === 'added' || kind === 'removed';

/** Binary search: the last of `count` positions at which `holds` is true, or -1. It must be true up to a point, and then false. */
export function lastWhere(count: number, holds: (at: number) => boolean): number {
  let [low, high] = [-1, count];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (holds(middle)) low = middle;
    else high = middle;
  }
  return low;
}
