import type { CopyMode } from '../../pty/copy-mode.ts';
import { keyNamed } from '../../pty/keys.ts';
import type { RemotePane } from '../../pty/remote/remote-pane.ts';
import { contains, type Mouse, type Point, type Rect } from '../../pty/types.ts';
import { runAction } from '../../ui/actions.ts';
import { WHEEL_ROWS } from '../../ui/dialogs/dialog.ts';
import type { Viewer } from './viewer.ts';

const WHEEL = new Map([
  [64, -1],
  [65, 1],
]);
const DOUBLE_CLICK_MS = 400;

type Target = { pane: RemotePane; rect: Rect };

/** Sends a viewer's mouse events to crew's own surfaces, to a program that wants them, or to scrolling and selecting. */
export class Pointer {
  /** The press that a drag began with. The drag stays with that pane wherever it goes. */
  #press: (Target & Point) | undefined;
  #lastClick = { x: -1, y: -1, time: 0 };

  constructor(private readonly viewer: Viewer) {}

  handle(mouse: Mouse): void {
    const { app, view, scene, typedAhead } = this.viewer;
    if (mouse.action === 'press' || !this.#press) {
      if (this.#handleOwn(mouse)) return;
      const place = scene.panes.find(({ rect }) => contains(rect, mouse));
      const pane = place && this.viewer.paneOf(place.name);
      if (!place || !pane) return;
      const member = app.members.get(place.name);
      // The second click of a double click on a list or a tile could hit an answer in the member's dialog.
      if (mouse.action === 'press' && place.name === view.state.focus && typedAhead.stops(mouse, member)) return;
      // A click on another tile only moves the focus: it should not also choose something there.
      if (place.name === view.state.focus) this.#handlePane({ pane, rect: place.rect }, mouse);
      else if (mouse.action === 'press') view.goTo(place.name);
    } else this.#handlePane(this.#press, mouse);
    if (mouse.action === 'release') this.#press = undefined;
  }

  #handleOwn(mouse: Mouse): boolean {
    const { view, scene, surfaces } = this.viewer;
    const { dialog, isMenuOpen } = view.state;
    const surface = [...scene.chrome, ...scene.overlays].findLast(({ id, rect }) =>
      contains(surfaces.get(id)?.rect ?? rect, mouse),
    );
    const isModal = Boolean(dialog) || isMenuOpen;
    const wheel = WHEEL.get(mouse.button);
    if (mouse.action !== 'press') return isModal || Boolean(surface);
    const page = dialog?.content ? undefined : dialog?.page;
    const click = () => surface?.click?.({ x: mouse.x - surface.rect.x, y: mouse.y - surface.rect.y });
    if (page) {
      if (wheel) page.wheel(wheel);
      else if (mouse.button === 0) click();
      view.set();
    } else if (wheel && dialog) {
      dialog.type(keyNamed(wheel < 0 ? 'up' : 'down'));
      view.set();
    } else if (wheel && surface?.id === 'sidebar') runAction(view, wheel < 0 ? 'previous' : 'next');
    else if (mouse.button === 0 && isModal && surface !== scene.overlays.at(-1)) {
      if (dialog?.page) dialog.page.show();
      else view.close();
    } else if (mouse.button === 0) click();
    return isModal || Boolean(surface);
  }

  #handlePane(target: Target, mouse: Mouse): void {
    const { pane, rect } = target;
    const { scrolling } = this.viewer;
    const point = { x: mouse.x - rect.x, y: mouse.y - rect.y };
    const wheel = WHEEL.get(mouse.button);
    if (mouse.action === 'press' && !wheel) this.#press = { ...target, ...point };
    if (!scrolling.mode && !pane.exit && pane.modes.wantsMouse) pane.mouse({ ...mouse, ...point }, rect);
    else if (wheel) this.#turnWheel(target, wheel);
    else if (mouse.button === 0) this.#select(target, mouse.action, point);
  }

  #turnWheel(target: Target, direction: number): void {
    const { scrolling, view } = this.viewer;
    const { pane } = target;
    if (!scrolling.mode && pane.modes.isAlternate) {
      // A full-screen program such as less has no history, and scrolls by arrow keys.
      for (let row = 0; row < WHEEL_ROWS; row++) view.attempt(() => pane.type(keyNamed(direction < 0 ? 'up' : 'down')));
    } else if (scrolling.mode || direction < 0) this.#scroll(target, (mode) => mode.scroll(direction * WHEEL_ROWS));
  }

  #select(target: Target, action: Mouse['action'], point: Point): void {
    const { scrolling } = this.viewer;
    const press = this.#press;
    if (action === 'press') {
      const last = this.#lastClick;
      this.#lastClick = { ...point, time: performance.now() };
      const isDouble = last.x === point.x && last.y === point.y && this.#lastClick.time - last.time < DOUBLE_CLICK_MS;
      if (!isDouble && !scrolling.mode) return;
      this.#scroll(target, (mode) => {
        mode.clearSelection();
        mode.pointAt(point);
        if (isDouble) mode.selectWord();
      });
    } else if (action === 'move' && press) {
      this.#scroll(target, (mode) => {
        if (!mode.isSelecting) {
          mode.pointAt(press);
          mode.toggleSelection();
        }
        mode.pointAt(point);
      });
    } else if (scrolling.mode) {
      this.#scroll(target, (mode) => {
        if (!mode.isSelecting) return;
        scrolling.copySelection(mode);
        mode.clearSelection();
      });
    }
  }

  /** Takes one step in the pane's history. Scrolling that the mouse began ends at the bottom. */
  #scroll({ pane, rect }: Target, step: (mode: CopyMode) => void): void {
    const { scrolling } = this.viewer;
    scrolling.begin(pane, rect, true, (mode) => {
      step(mode);
      if (scrolling.isByMouse && mode.isAtBottom && !mode.isSelecting) scrolling.end();
      else scrolling.show();
    });
  }
}
