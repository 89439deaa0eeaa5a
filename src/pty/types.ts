export interface Size {
  cols: number;
  rows: number;
}

export interface Point {
  x: number;
  y: number;
}

export type Rect = Point & Size;

export interface Cursor extends Point {
  visible: boolean;
  /** The DECSCUSR number; 0 is the terminal's own default. */
  shape: number;
}

/** One key, whichever way the terminal encoded it. */
export interface Key {
  /** `enter`, `f5`, `up`, or the key's character in lower case. */
  code: string;
  /** Shift 1, Alt 2, Ctrl 4, Super 8. */
  mods: number;
  /** What the key types with Shift applied, when the terminal said so. */
  shifted?: string;
}

export interface Mouse extends Point {
  action: 'press' | 'release' | 'move';
  /** 0 left, 1 middle, 2 right, 3 none, 64 wheel up, 65 wheel down. */
  button: number;
  /** Shift 4, Alt 8, Ctrl 16. */
  mods: number;
}

export type KeyEvent = { type: 'key'; name: string } & Key;

/** What the person can put into a program's input box. */
export type Typing = KeyEvent | { type: 'text'; text: string } | { type: 'paste'; text: string };

export type InputEvent =
  | Typing
  | ({ type: 'mouse' } & Mouse)
  | { type: 'focus'; focused: boolean }
  | { type: 'colour'; slot: string; value: string }
  | { type: 'refused'; reason: string };

/** A pane's visible screen as text, for rules that recognise what a program shows. */
export interface ScreenView {
  lines: string[];
  cursor: Cursor;
  /** The window title that the program last set. */
  title: string;
  isDim(x: number, y: number): boolean;
}

export function contains({ x, y, cols, rows }: Rect, point: Point): boolean {
  return point.x >= x && point.x < x + cols && point.y >= y && point.y < y + rows;
}

/** From one row up to another, which is not included. */
export interface RowRange {
  from: number;
  to: number;
}
