// What a dialog and a page must offer to the view.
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
  /** Opens the page with no panel in front of it. */
  show(): void;
  wheel(direction: number): void;
}

/** Something in front of the panes that takes the keys. */
export interface Dialog {
  /** The width of its panel, where the window has room. */
  cols?: number;
  /** The page behind its panel. A dialog with no content shows only this page. */
  page?: Page;
  /** The dialog takes even the keys that switch member or open the menu. */
  takesEveryKey?: boolean;
  content?(room: Size): PanelContent;
  type(typing: Typing): void;
  click?(row: number): void;
}

/** A key of a dialog, the words of its hint, and its action. */
export type Choice = [key: string, does: string, run: () => unknown];

export function isCancel(name: string): boolean {
  return name === 'escape' || name === 'ctrl+c';
}

/** The rows that one notch of the mouse wheel scrolls. */
export const WHEEL_ROWS = 3;
