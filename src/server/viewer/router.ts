import type { ViewerInput } from '../../pty/host/messages.ts';
import type { Typing } from '../../pty/types.ts';
import { takeTyping } from '../../ui/actions.ts';
import { isNewCard } from '../../ui/dialogs/card-lines.ts';
import { isCancel } from '../../ui/dialogs/dialog.ts';
import { keyNameOf } from '../../ui/keymap.ts';
import { Pointer } from './pointer.ts';
import type { Drawn } from './surfaces.ts';
import type { Viewer } from './viewer.ts';

const MAX_HELD_EVENTS = 4096;

/** Sends each of a viewer's events to crew or to the focused pane. It decides at once, and never waits for Ink. */
export class InputRouter {
  readonly #pointer: Pointer;
  #holds = 0;
  #held: ViewerInput[] = [];
  /** Set while a new card is being drawn. `standIn` is the earlier picture that is still on the screen. */
  #undrawn: { standIn: Drawn | undefined } | undefined;

  constructor(private readonly viewer: Viewer) {
    this.#pointer = new Pointer(viewer);
    // Deferred, because the viewer's constructor has not made its view yet.
    queueMicrotask(() => this.#watchForCards());
  }

  get isHolding(): boolean {
    return this.#holds > 0;
  }

  route(event: ViewerInput): void {
    const viewer = this.viewer;
    if (event.type === 'focus') viewer.setWindowFocus(event.focused);
    else if (event.type === 'refused') viewer.view.say(event.reason, 'bad');
    else if (this.#holds > 0) {
      if (this.#held.length < MAX_HELD_EVENTS) this.#held.push(event);
    } else if (event.type === 'mouse') {
      if (event.action === 'press') viewer.markInUse();
      this.#pointer.handle(event);
    } else {
      viewer.markInUse();
      this.#type(event);
    }
  }

  /** Keeps input back until the work is done, so that typing ahead of a summon reaches the new member. */
  hold(work: Promise<unknown>): void {
    this.#holds++;
    work.finally(() => {
      if (--this.#holds === 0) for (const event of this.#held.splice(0)) this.route(event);
      this.viewer.sendRoute();
    });
  }

  /** Drops what is typed before a new card is on the screen, so that no key decides on a card that the person has not seen. */
  #watchForCards(): void {
    const { view, surfaces } = this.viewer;
    view.store.subscribe(({ dialog }, before) => {
      if (dialog === before.dialog) return;
      this.#undrawn = isNewCard(dialog) ? { standIn: surfaces.get('dialog') } : undefined;
      if (this.#undrawn) this.#held = [];
    });
  }

  get #isCardUndrawn(): boolean {
    if (!this.#undrawn) return false;
    return [undefined, this.#undrawn.standIn].includes(this.viewer.surfaces.get('dialog'));
  }

  #type(typing: Typing): void {
    const { view, scrolling } = this.viewer;
    const { isMenuOpen, dialog } = view.state;
    // Esc still works, because a window may be too small ever to draw the card.
    if (this.#isCardUndrawn && !isCancel(keyNameOf(typing))) return;
    // Quick typing arrives as one piece of text, and each of its characters may be one of crew's keys.
    if (typing.type === 'text' && (isMenuOpen || dialog || scrolling.mode) && typing.text.length > 1) {
      const characters = [...typing.text];
      if (characters.length > 1) {
        for (const text of characters) this.route({ type: 'text', text });
        return;
      }
    }
    if (takeTyping(view, typing) || (scrolling.mode && scrolling.type(scrolling.mode, typing))) return;
    this.viewer.type(typing);
  }
}
