import type { Size, Typing } from '../../pty/types.ts';
import type { Heading, Row, Span, Tone } from '../surface.ts';

/** A panel's rows come first, one line each, so that a click can be traced to one. Notes wrap below them. */
export interface PanelContent extends Heading {
  rows: Row[];
  notes?: Span[][];
  tone?: Tone;
}

/** Something in front of the panes that takes the keys. */
export interface Dialog {
  /** The width that it would like. */
  cols: number;
  /** Even the keys that switch member or open the menu. */
  takesEveryKey?: boolean;
  content(room: Size): PanelContent;
  type(typing: Typing): void;
  click?(row: number): void;
}

export function isCancel(name: string): boolean {
  return name === 'escape' || name === 'ctrl+c';
}
