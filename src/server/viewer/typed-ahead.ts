import type { Member } from '../../crew/member.ts';
import type { Mouse, Typing } from '../../pty/types.ts';
import { guardMemberDialog } from '../../ui/dialogs/notice.ts';
import { keyNameOf } from '../../ui/keymap.ts';
import type { View } from '../../ui/view.ts';

/** Nobody reads a question and answers it sooner than this, and keys typed from habit follow each other faster. */
const GLANCE_MS = 500;

/** Keeps input that was on its way when the view jumped to a pane from answering a dialog there. */
export class TypedAhead {
  /** When the pane was first painted after the jump. Infinity until then, and undefined once input may pass freely. */
  #shownAt: number | undefined = Number.POSITIVE_INFINITY;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly view: View,
    private readonly events: { publish(): void; onOver(): void },
  ) {
    view.store.subscribe(({ jumps, focus, dialog }, before) => {
      if (jumps !== before.jumps || focus !== before.focus) this.#shownAt = Number.POSITIVE_INFINITY;
      // One of crew's dialogs has opened, and takes the keys from now on.
      else if (dialog && dialog !== before.dialog) this.#shownAt = undefined;
    });
  }

  get isOver(): boolean {
    return this.#shownAt === undefined || performance.now() - this.#shownAt > GLANCE_MS;
  }

  notePaint(): void {
    if (this.#shownAt !== Number.POSITIVE_INFINITY) return;
    this.#shownAt = performance.now();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.events.onOver, GLANCE_MS + 2);
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  /** True when the input must not reach the focused member. The person is then told why. */
  stops(input: Typing | Mouse, member: Member): boolean {
    if (this.isOver) return false;
    member.refresh();
    if (member.isAsking) {
      // The view may not have heard of the dialog yet.
      this.events.publish();
      guardMemberDialog(this.view);
      return true;
    }
    if (member.state !== 'starting' || member.adapter.kind !== 'agent') this.#shownAt = undefined;
    else if (!('button' in input) && keyNameOf(input) === 'enter') {
      // A client may open with a question, such as whether to trust the folder.
      this.view.say(`${member.name} is still starting, so that Enter was dropped.`, 'alert');
      return true;
    }
    return false;
  }
}
