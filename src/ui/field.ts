import { plainText } from '../protocol/text.ts';
import { columnsOf } from '../protocol/width.ts';
import type { Typing } from '../pty/types.ts';
import { dim, plain, type Span } from './surface.ts';

/** A line of text being edited: what is before the cursor and what is after it. */
export interface Field {
  before: string;
  after: string;
}

export const fieldOf = (text = ''): Field => ({ before: text, after: '' });
export const textOf = ({ before, after }: Field): string => before + after;

/** The field after this typing, with the usual readline keys. */
export function edit(field: Field, typing: Typing): Field {
  const { before, after } = field;
  if (typing.type !== 'key') return { before: before + plainText(typing.text), after };
  const last = [...before.slice(-2)].at(-1) ?? '';
  const next = [...after.slice(0, 2)][0] ?? '';
  const shorter = before.slice(0, before.length - last.length);
  switch (typing.name) {
    case 'backspace':
    case 'ctrl+h':
      return { before: shorter, after };
    case 'delete':
      return { before, after: after.slice(next.length) };
    case 'left':
      return { before: shorter, after: last + after };
    case 'right':
      return { before: before + next, after: after.slice(next.length) };
    case 'home':
    case 'ctrl+a':
      return { before: '', after: before + after };
    case 'end':
    case 'ctrl+e':
      return fieldOf(before + after);
    case 'ctrl+u':
      return { before: '', after };
    case 'ctrl+k':
      return { before, after: '' };
    case 'ctrl+w':
    case 'alt+backspace':
      return { before: before.slice(0, before.trimEnd().lastIndexOf(' ') + 1), after };
    case 'shift+space':
      return { before: `${before} `, after };
    case 'shift+enter':
    case 'alt+enter':
    case 'ctrl+j':
      return { before: `${before}\n`, after };
    default:
      return field;
  }
}

/** The part around the cursor that fits in `width` columns. */
export function fieldSpans({ before, after }: Field, width: number, hasCursor: boolean, placeholder = ''): Span[] {
  const show = (text: string) => text.replaceAll('\n', '↵').replaceAll('\t', ' ');
  if (!hasCursor) return [before || after ? plain(show((before + after).slice(0, width))) : dim(placeholder)];
  const isEmpty = !before && !after;
  const [under = ' ', ...rest] = isEmpty ? placeholder : show(after.slice(0, width));
  const characters = [...show(before.slice(-2 * width))];
  let room = width - 2;
  const start = characters.findLastIndex((character) => {
    room -= columnsOf(character);
    return room < 0;
  });
  const visible = (start >= 0 ? '…' : '') + characters.slice(start + 1).join('');
  return [plain(visible), { text: under, inverse: true }, { text: rest.join(''), dim: isEmpty }];
}
