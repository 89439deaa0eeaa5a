// What the server and the terminal host tell each other, as lines of JSON. A server replaces a host of another build
// before it does anything else. So only `Greeting`, `hello`, `replace` and `quit` must stay the same from version to version.
import type { Daemon } from '../../base/daemon.ts';
import type { Exit } from '../process.ts';
import type { ScreenText } from '../screen-text.ts';
import type { Status } from '../status.ts';
import type { Cursor, InputEvent, Rect, Size } from '../types.ts';

export const TOO_MUCH_INPUT = 'Too much input is waiting for this member; the rest was dropped.';

export type Call = { op: string; args: unknown[]; id?: number };

export type HostMessage =
  { id: number; result?: unknown; error?: string } | { report: PaneReport } | { display: string; news: DisplayNews };

/** The server's first call. The host starts `server` whenever no server is connected. */
export interface Hello {
  server: Daemon;
}

export interface Greeting {
  pid: number;
  build: string;
  kept: [key: string, value: unknown][];
  panes: OpenPane[];
}

export interface OpenPane {
  id: string;
  pid: number;
  delivery?: TypedDelivery;
  report: PaneReport;
}

/** The last message that a pane's guard was held for. The first write is the paste, and each later one an Enter. */
export interface TypedDelivery {
  id: string;
  text: string;
  writes: number;
}

/** A pane as it is now, and what has happened since its last report. */
export interface PaneReport {
  id: string;
  screen: ScreenText;
  status: Status | null;
  isMidFrame: boolean;
  isFrozen: boolean;
  modes: { hasBracketedPaste: boolean; wantsMouse: boolean; isAlternate: boolean };
  hasDraft: boolean;
  hasDeferred: boolean;
  msSinceInput: number | null;
  backlog: number;
  /** Only on systems without /proc. */
  foreground?: string;
  exit?: Exit;
  hasOutput: boolean;
  events: PaneEvent[];
}

export type PaneEvent =
  | { is: 'status'; status: Status | null }
  /** The person's input left no draft, so it was Enter or the answer to a dialog. */
  | { is: 'submit'; hadDraft: boolean }
  | { is: 'clipboard'; base64: string }
  | { is: 'prompt' | 'bell' };

/** What a viewer's terminal shows. Layers are drawn in order. */
export interface Picture {
  number: number;
  size: Size;
  layers: Layer[];
  /** The cells that the last picture did not have, by the number that layers call them by. */
  grids: [number, PackedGrid][];
  /** The pane that decides which mouse events are asked for. Without this field, none is. */
  mouse?: { pane?: string };
}

export type Layer = { rect: Rect } & ({ pane: string; hasCursor: boolean } | { grid: number; cursor?: Cursor });

export interface PackedGrid extends Size {
  words: string;
  clusters: [number, string][];
  links: [number, string][];
}

/** Where a viewer's typing goes. */
export interface Route {
  /** How many of the viewer's events the server has dealt with. Until it has dealt with all, it gets the next ones too. */
  handled: number;
  /** All typing but these keys goes straight to this pane. */
  direct?: { pane: string; except: string[] };
}

/** The host keeps a terminal's colours for itself. */
export type ViewerInput = Exclude<InputEvent, { type: 'colour' }>;

export type DisplayNews = { input: ViewerInput } | { resize: Size } | { painted: number } | { isGone: true };

/** What a server learns when it takes charge of a display. */
export interface Claim {
  size: Size;
  /** Input was lost with the last server. */
  hasLostInput: boolean;
}
