import type { InputEvent, Typing } from '../../pty/types.ts';
import { takeTyping } from '../../ui/actions.ts';
import { Pointer } from './pointer.ts';
import type { Viewer } from './viewer.ts';

const MAX_HELD_EVENTS = 4096;

/** Sends each of a viewer's events to crew or to the focused pane. It decides at once, and never waits for Ink. */
export class Router {
  readonly #viewer: Viewer;
  readonly #pointer: Pointer;
  #held: InputEvent[] | undefined;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    this.#pointer = new Pointer(viewer);
  }

  route(event: InputEvent): void {
    const viewer = this.#viewer;
    if (event.type === 'colour') viewer.app.launcher.colours.set(event.slot, event.value);
    else if (event.type === 'focus') viewer.setWindowFocus(event.focused);
    else if (event.type === 'refused') viewer.view.say(event.reason, 'bad');
    else if (this.#held) {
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
    const held: InputEvent[] = [];
    this.#held = held;
    work.finally(() => {
      this.#held = undefined;
      for (const event of held) this.route(event);
    });
  }

  #type(typing: Typing): void {
    const { view, scrolling } = this.#viewer;
    const { isMenuOpen, dialog } = view.state;
    // Quick typing arrives as one run of text, of which each character may be a key of ours.
    if (typing.type === 'text' && (isMenuOpen || dialog || scrolling.mode) && typing.text.length > 1) {
      const characters = [...typing.text];
      if (characters.length > 1) {
        for (const text of characters) this.route({ type: 'text', text });
        return;
      }
    }
    if (takeTyping(view, typing) || (scrolling.mode && scrolling.type(scrolling.mode, typing))) return;
    this.#viewer.type(typing);
  }
}
