import type { Size, Typing } from '../../pty/types.ts';
import type { Surface } from '../scene/scene.ts';
import type { Heading, Row, Span, Tone } from '../surface.ts';

/** A panel's rows come first, one line each, so that a click can be traced to one. Notes wrap below them. */
export interface PanelContent extends Heading {
  rows: Row[];
  notes?: Span[][];
  tone?: Tone;
}

/** Something that fills the window, in place of the panes. */
export interface Page {
  surfaces(): Surface[];
  /** Opens it with no panel in front. */
  show(): void;
  wheel(direction: number): void;
}

/** Something in front of the panes that takes the keys. */
export interface Dialog {
  /** The width that it would like. */
  cols?: number;
  /** What lies behind its panel. A dialog with no content is only this. */
  page?: Page;
  /** Even the keys that switch member or open the menu. */
  takesEveryKey?: boolean;
  content?(room: Size): PanelContent;
  type(typing: Typing): void;
  click?(row: number): void;
}

export function isCancel(name: string): boolean {
  return name === 'escape' || name === 'ctrl+c';
}

/** What one notch of the mouse wheel scrolls. */
export const WHEEL_ROWS = 3;
