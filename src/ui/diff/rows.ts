// The rows that each line takes on the screen, with the comments under it. They are made anew for each frame.
import { type Anchor, isSameAnchor, placeOf, spelledOut } from '../../protocol/diff.ts';
import { textOf } from '../field.ts';
import { bold, dim, plain, type Span, toned, widthOf } from '../surface.ts';
import { changedWords } from './emphasis.ts';
import { countSpans, statusSpan } from './files.ts';
import { isCode, type Line, type PatchFile } from './patch.ts';
import type { DiffState } from './state.ts';
import { justify, type Mark, type Range, styled, wrap } from './text.ts';

/** Below this width a line shows one of its two numbers. */
const BOTH_NUMBERS_FROM_COLS = 72;
const MIN_DIGITS = 3;
const SIGNS = { added: bold('+', 'good'), removed: bold('-', 'bad') };
const MATCH = { inverse: true, tone: 'alert', dim: false } as const;

export interface Row {
  gutter: Span[];
  spans: Span[];
  /** The anchor of the comment that this row is a part of. */
  anchor?: Anchor;
}

export class Rows {
  readonly #made = new Map<number, Row[]>();
  #width = 80;

  constructor(private readonly diff: DiffState) {}

  beginFrame(width: number): void {
    this.#width = width;
    this.#made.clear();
  }

  of(index: number): Row[] {
    const rows = this.#made.get(index) ?? this.#make(index);
    this.#made.set(index, rows);
    return rows;
  }

  #make(index: number): Row[] {
    const { patch, commentsAt, draft } = this.diff;
    const line = patch.line(index);
    if (line.kind === 'gap') return [{ gutter: [], spans: [] }];
    const at = patch.fileAt(index);
    const { oldNumber, newNumber } = patch.line(patch.endOf(at) - 1);
    const digits = Math.max(MIN_DIGITS, String(Math.max(oldNumber, newNumber)).length);
    const gutter = this.#gutter(line, digits);
    const blank = plain(' '.repeat(widthOf(gutter) - 2));
    const width = this.#width - widthOf(gutter);
    const rest = [dim('↪ '.padStart(blank.text.length)), ...gutter.slice(1)];
    const rows: Row[] =
      line.kind === 'file'
        ? this.#heading(patch.files[at]!).map((spans) => ({ gutter: [], spans }))
        : wrap(this.#spans(index, line), width).map((spans, row) => ({
            gutter: row > 0 || line.isRest ? rest : gutter,
            spans,
          }));
    const own = draft?.line === index ? draft : undefined;
    const comments = (commentsAt.get(index) ?? []).filter((comment) => !own || !isSameAnchor(comment, own.anchor));
    const boxes = comments.map((comment): [Anchor, string, number?] => [comment, comment.text]);
    if (own) boxes.push([own.anchor, textOf(own.field), own.field.before.length]);
    for (const [anchor, text, caret] of boxes) {
      const about = line.kind === 'file' && anchor.line > 0 ? `${placeOf(anchor)}: ${anchor.quote.trim()}` : '';
      rows.push(...commentBox(about, text, caret, width).map((spans) => ({ gutter: [blank], spans, anchor })));
    }
    return rows;
  }

  #gutter(line: Line, digits: number): Span[] {
    const { kind, oldNumber, newNumber } = line;
    const sign = kind === 'added' || kind === 'removed' ? SIGNS[kind] : plain(' ');
    const both = isCode(line) ? [kind === 'added' ? '' : oldNumber, kind === 'removed' ? '' : newNumber] : ['⋯', '⋯'];
    const numbers = this.#width < BOTH_NUMBERS_FROM_COLS ? [both[1] || both[0]] : both;
    const text = numbers.map((number) => `${String(number).padStart(digits)} `).join('');
    return [{ text, tone: sign.tone, dim: !sign.tone }, { ...sign, inverse: Boolean(sign.tone) }, plain(' ')];
  }

  #spans(index: number, line: Line): Span[] {
    const { patch, syntax, search } = this.diff;
    const text = patch.textOf(line);
    const all = (look: Mark[2]): Mark[] => [[0, text.length, look]];
    if (line.kind === 'hunk')
      return styled(text, [...all({ dim: true }), [0, text.indexOf('@@', 2) + 2, { tone: 'accent', dim: false }]]);
    const words = changedWords(patch, index);
    return styled(text, [
      ...(line.kind === 'removed' ? all({ tone: 'bad' }) : syntax.marksOf(index)),
      ...(line.kind === 'context' || line.kind === 'note' ? all({ dim: true }) : []),
      ...marksOf(words && [words], { bold: true, underline: true, dim: false }),
      ...marksOf(search?.inLine(index), MATCH),
    ]);
  }

  #heading(file: PatchFile): Span[][] {
    const path = spelledOut(file.path);
    const name = styled(path, [[0, path.length, { bold: true }], ...marksOf(this.diff.search?.inText(path), MATCH)]);
    const counts = file.added + file.removed > 0 ? [plain(' '), ...countSpans(file), dim(' ━')] : [];
    const title = wrap([dim('━ '), statusSpan(file), plain(' '), ...name, plain(' ')], this.#width - widthOf(counts));
    const notes = [...(file.status === 'R' ? [`renamed from ${spelledOut(file.oldPath)}`] : []), ...file.notes];
    if (notes.length + counts.length === 0) notes.push('empty file');
    return [
      ...title.slice(0, -1),
      justify(title.at(-1)!, counts, this.#width, dim('━')),
      ...notes.flatMap((note) => wrap([dim(note)], this.#width - 4)).map((spans) => [plain('    '), ...spans]),
    ];
  }
}

const marksOf = (ranges: Range[] | undefined, look: Mark[2]) => (ranges ?? []).map((range): Mark => [...range, look]);

/** A comment in a frame. Only a comment that is being written has a caret. */
function commentBox(about: string, text: string, caret: number | undefined, width: number): Span[][] {
  const edge = (part: string) => toned(part, caret === undefined ? 'alert' : 'accent');
  let start = 0;
  const lines = text.split('\n').map((line) => {
    const at = (caret ?? -1) - start;
    start += line.length + 1;
    const length = (line.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    return at < 0 || at > line.length ? styled(line) : styled(`${line} `, [[at, at + length, { inverse: true }]]);
  });
  const inner = Math.min(width - 2, 100);
  const rows = [...(about ? [styled(about, [[0, about.length, { dim: true }]])] : []), ...lines];
  return [
    justify([edge('╭─ Comment ')], [edge('╮')], inner + 4, edge('─')),
    ...rows
      .flatMap((spans) => wrap(spans, inner))
      .map((spans) => justify([edge('│ '), ...spans], [edge(' │')], inner + 4)),
    [edge(`╰${'─'.repeat(inner + 2)}╯`)],
  ];
}
