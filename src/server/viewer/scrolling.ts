import type { ActionName } from '../../protocol/actions.ts';
import { plural } from '../../protocol/text.ts';
import { CopyMode } from '../../pty/copy-mode.ts';
import type { RemotePane } from '../../pty/remote/remote-pane.ts';
import type { Size, Typing } from '../../pty/types.ts';
import { isCancel } from '../../ui/dialogs/dialog.ts';
import { edit, type Field, fieldOf, textOf } from '../../ui/field.ts';
import { keyNameOf } from '../../ui/keymap.ts';
import type { View } from '../../ui/view.ts';

const MOVES: Partial<Record<ActionName, (mode: CopyMode) => void>> = {
  lineUp: (mode) => mode.move(0, -1),
  lineDown: (mode) => mode.move(0, 1),
  left: (mode) => mode.move(-1, 0),
  right: (mode) => mode.move(1, 0),
  nextWord: (mode) => mode.moveByWord(1),
  previousWord: (mode) => mode.moveByWord(-1),
  lineStart: (mode) => mode.move(-mode.size.cols, 0),
  lineEnd: (mode) => mode.moveToLineEnd(),
  pageUp: (mode) => mode.scroll(1 - mode.size.rows),
  pageDown: (mode) => mode.scroll(mode.size.rows - 1),
  halfPageUp: (mode) => mode.scroll(-(mode.size.rows >> 1)),
  halfPageDown: (mode) => mode.scroll(mode.size.rows >> 1),
  oldest: (mode) => mode.jump('first'),
  newest: (mode) => mode.jump('last'),
  select: (mode) => mode.toggleSelection(),
  selectLines: (mode) => mode.toggleSelection(true),
};

/** One viewer's scrolling, searching and copying in the focused pane. */
export class Scrolling {
  mode: CopyMode | undefined;
  pane: RemotePane | undefined;
  /** Scrolling that began with the mouse ends at the bottom, or when the person types. */
  isByMouse = false;
  #search: Field | undefined;
  #query = '';

  constructor(
    private readonly view: View,
    private readonly copy: (text: string) => void,
  ) {}

  /** Begins scrolling if need be, and then takes a step. Input waits while the history is fetched. */
  begin(pane: RemotePane, size: Size, isByMouse: boolean, step: (mode: CopyMode) => void): void {
    this.isByMouse = isByMouse && (!this.mode || this.isByMouse);
    if (this.mode) {
      step(this.mode);
      return;
    }
    this.view.attemptHoldingInput(async () => {
      this.mode = new CopyMode(await pane.history(), size);
      this.pane = pane;
      step(this.mode);
    });
  }

  end(): void {
    this.mode = this.pane = this.#search = undefined;
    this.show();
  }

  show(): void {
    this.view.set({ scroll: this.mode && { linesBack: this.mode.linesBack, search: this.#search } });
  }

  /** False when the typing ends the scrolling and is meant for the member. */
  type(mode: CopyMode, typing: Typing): boolean {
    const action = this.view.state.keymap.find('scroll', typing)?.action;
    if (this.#search) this.#editSearch(mode, this.#search, typing);
    // After the wheel, letters and Enter are most likely the next prompt, so they must reach the member.
    else if (this.isByMouse && (typing.type !== 'key' || !action || action === 'copy')) {
      this.end();
      return false;
    } else if (action === 'endScroll') this.end();
    else if (action === 'copy') {
      this.copySelection(mode);
      this.end();
    } else if (action === 'search') this.#search = fieldOf();
    else if (action === 'nextMatch' || action === 'previousMatch') this.#find(mode, action === 'nextMatch' ? -1 : 1);
    else if (action) MOVES[action]?.(mode);
    this.show();
    return true;
  }

  copySelection({ text }: CopyMode): void {
    if (!text) return;
    this.copy(text);
    const lines = text.split('\n').length;
    this.view.say(`Copied ${lines > 1 ? plural(lines, 'line') : plural([...text].length, 'character')}.`);
  }

  #editSearch(mode: CopyMode, search: Field, typing: Typing): void {
    const name = keyNameOf(typing);
    this.#search = name === 'enter' || isCancel(name) ? undefined : edit(search, typing);
    if (name !== 'enter') return;
    this.#query = textOf(search) || this.#query;
    this.#find(mode, -1);
  }

  #find(mode: CopyMode, direction: 1 | -1): void {
    const search = mode.search(this.#query, direction).then((isFound) => {
      if (isFound) this.view.set({ toast: undefined });
      else this.view.say(`No match for "${this.#query}".`, 'alert');
      this.show();
    });
    this.view.host.holdInput(search);
  }
}
