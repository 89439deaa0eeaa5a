import { createStore, type StoreApi } from 'zustand/vanilla';
import type { MemberInfo } from '../protocol/members.ts';
import type { Snapshot } from '../protocol/snapshot.ts';
import type { Size } from '../pty/types.ts';
import type { Dialog } from './dialogs/dialog.ts';
import type { Field } from './field.ts';
import { Keymap } from './keymap.ts';
import type { Tone } from './surface.ts';

/** Everything that one viewer sees. The screen is a function of this. */
export interface ViewState {
  size: Size;
  snapshot: Snapshot;
  keymap: Keymap;
  /** The member that gets the keys. */
  focus: string | undefined;
  /** Counts the times that the view was sent to a member, even to the focused member. */
  jumps: number;
  /** The focused member has been released, and the person has yet to choose another. */
  hasLostFocus: boolean;
  layout: 'single' | 'grid' | 'full';
  /** For `crew attach`: one member is shown, and crew takes no key but the prefix. */
  isAttached: boolean;
  showsSidebar: boolean;
  showsMission: boolean;
  isMenuOpen: boolean;
  dialog: Dialog | undefined;
  toast: { text: string; tone: Tone } | undefined;
  /** Work that the person has been waiting on for a while, the oldest first. */
  waits: { doing: string; since: number; progress: string }[];
  scroll: { linesBack: number; search: Field | undefined } | undefined;
}

export type ViewStore = StoreApi<ViewState>;

export function createViewStore(start: Pick<ViewState, 'size' | 'snapshot' | 'focus' | 'isAttached'>): ViewStore {
  return createStore<ViewState>(() => ({
    ...start,
    keymap: new Keymap(start.snapshot.settings.keys),
    layout: start.isAttached ? 'full' : 'single',
    jumps: 0,
    hasLostFocus: false,
    showsSidebar: true,
    showsMission: false,
    isMenuOpen: false,
    dialog: undefined,
    toast: undefined,
    waits: [],
    scroll: undefined,
  }));
}

export function focusedMember({ snapshot, focus }: ViewState): MemberInfo | undefined {
  return snapshot.members.find(({ name }) => name === focus);
}
