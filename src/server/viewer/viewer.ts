import type { Call } from '../../crew/call.ts';
import type { Snapshot } from '../../protocol/snapshot.ts';
import { ENTER_VIEW } from '../../protocol/terminal-modes.ts';
import { plural } from '../../protocol/text.ts';
import type { ViewEnd } from '../../protocol/wire.ts';
import { InputDecoder } from '../../pty/input-decoder.ts';
import { type MouseCapture, OuterTerminal } from '../../pty/outer-terminal.ts';
import type { Pane } from '../../pty/pane.ts';
import type { InputEvent, Typing } from '../../pty/types.ts';
import { showsOnlyOffice } from '../../ui/office/page.ts';
import { buildScene } from '../../ui/scene/build.ts';
import type { Scene, Surface } from '../../ui/scene/scene.ts';
import { createViewStore } from '../../ui/store.ts';
import { View } from '../../ui/view.ts';
import type { App } from '../app.ts';
import { alert } from './alerts.ts';
import { Composer } from './compose.ts';
import { hostFor } from './host.ts';
import type { TerminalLink } from './link.ts';
import { Pacer } from './pacer.ts';
import { InputRouter } from './router.ts';
import { Scrolling } from './scrolling.ts';
import { Surfaces } from './surfaces.ts';
import { TypedAhead } from './typed-ahead.ts';

/** Ages are shown in minutes. */
const AGE_REFRESH_MS = 20_000;

export interface ViewOptions {
  noResize: boolean;
  isAttached: boolean;
  focus: string | undefined;
}

/** One attached terminal: its view, its input and its picture. */
export class Viewer {
  readonly app: App;
  readonly view: View;
  readonly router = new InputRouter(this);
  readonly scrolling: Scrolling;
  readonly typedAhead: TypedAhead;
  readonly surfaces: Surfaces;
  readonly terminal: OuterTerminal;
  readonly pacer = new Pacer(() => this.#paint());
  readonly noResize: boolean;
  hasWindowFocus = true;
  #scene: Scene | undefined;
  readonly #composer = new Composer();
  readonly #decoder = new InputDecoder((event) => this.#take(event));
  readonly #openedAt = Date.now();
  #ageTimer: NodeJS.Timeout | undefined;
  #isOpen = true;
  /** After a switch of crews, the terminal shows the previous crew until this one has been drawn. */
  #isArriving: boolean;
  #isRenderPending = false;
  #hasMissedFrame = false;

  constructor(
    call: Call<App>,
    private readonly link: TerminalLink,
    { noResize, ...start }: ViewOptions,
    private readonly onClose: (parting: ViewEnd) => void,
  ) {
    const { app, env } = call;
    this.app = app;
    this.noResize = noResize;
    this.#isArriving = Boolean(link.arrival);
    this.view = new View(createViewStore({ ...start, size: link.size, snapshot: app.snapshot() }), hostFor(this, call));
    this.typedAhead = new TypedAhead(this.view, () => app.publish());
    this.scrolling = new Scrolling(this.view, (text) => {
      app.viewers.copied = text;
      this.terminal.copy(Buffer.from(text).toString('base64'));
    });
    this.surfaces = new Surfaces(!env.NO_COLOR, () => {
      this.#isArriving = false;
      this.#paint();
    });
    link.open({
      input: (bytes) => this.#decoder.write(bytes),
      resize: (size) => {
        this.terminal.repaint();
        this.view.set({ size });
        this.markInUse();
      },
      drain: () => this.#hasMissedFrame && this.pacer.soon(),
      leave: () => this.close(),
    });
    if (!link.arrival) link.write(ENTER_VIEW);
    this.terminal = new OuterTerminal(link, env);
    this.view.store.subscribe(() => this.#invalidate());
  }

  get scene(): Scene {
    this.#scene ??= buildScene(this.view);
    return this.#scene;
  }

  paneOf(name: string | undefined): Pane | undefined {
    return name === undefined ? undefined : this.app.members.find(name)?.pane;
  }

  update(snapshot: Snapshot): void {
    const { focus, isAttached, snapshot: before } = this.view.state;
    if (isAttached && !this.app.members.roster.find(focus ?? '')) {
      this.close({ farewell: `${focus} was released.` });
      return;
    }
    this.view.update(snapshot);
    alert(this.terminal, before, snapshot, { watched: this.hasWindowFocus ? focus : undefined, since: this.#openedAt });
  }

  /** Types into the focused member. */
  type(typing: Typing): void {
    // A key that changed the layout may have come in the same read: the pane gets its new size first.
    if (this.#isRenderPending) this.render();
    const member = this.app.members.find(this.view.state.focus ?? '');
    if (!member || this.typedAhead.stops(typing, member)) return;
    this.pacer.expectEcho();
    if (!member.pane.type(typing))
      this.view.say('Too much input is waiting for this member; the rest was dropped.', 'bad');
  }

  markInUse(): void {
    if (this.app.viewers.bringToFront(this) || !this.hasWindowFocus) this.setWindowFocus(true);
  }

  setWindowFocus(hasFocus: boolean): void {
    this.hasWindowFocus = hasFocus;
    if (hasFocus) this.app.viewers.bringToFront(this);
    this.app.viewers.arrange();
  }

  /** Lays the screen out and paints it: once for all the changes that one event made. */
  render(): void {
    this.#isRenderPending = false;
    if (!this.#isOpen) return;
    const { chrome, overlays, panes, showsAge } = this.scene;
    const { mode } = this.scrolling;
    const rect = panes.find(({ name }) => name === this.view.state.focus)?.rect;
    if (mode && (mode.size.cols !== rect?.cols || mode.size.rows !== rect.rows)) this.scrolling.end();
    this.surfaces.want([...chrome, ...overlays]);
    this.app.viewers.arrange();
    this.#paint();
    clearTimeout(this.#ageTimer);
    // The Office has times of day and no ages.
    if (showsAge && !showsOnlyOffice(this.view.state))
      this.#ageTimer = setTimeout(() => this.view.set(), AGE_REFRESH_MS);
  }

  close(parting?: ViewEnd): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    clearTimeout(this.#ageTimer);
    this.pacer.cancel();
    this.#decoder.dispose();
    this.view.dispose();
    this.surfaces.want([]);
    this.link.close();
    const running = this.app.members.all.filter(({ state }) => state !== 'exited').length;
    const farewell = `${plural(running, 'member')} still running. Come back with crew; end with crew stop.`;
    this.onClose(parting ?? { farewell: running > 0 ? farewell : '' });
  }

  /** Keys typed before this crew is on the screen are dropped: a second Enter could answer a dialog unseen. */
  #take(event: InputEvent): void {
    const isReport = event.type === 'colour' || event.type === 'focus';
    if (this.#isOpen && (isReport || !this.#isArriving)) this.router.route(event);
  }

  #invalidate(): void {
    this.#scene = undefined;
    const { scrolling } = this;
    if (scrolling.mode && scrolling.pane !== this.paneOf(this.view.state.focus)) scrolling.end();
    if (this.#isRenderPending) return;
    this.#isRenderPending = true;
    queueMicrotask(() => this.#isRenderPending && this.render());
  }

  #paint(): void {
    this.#hasMissedFrame = this.terminal.isBusy;
    if (!this.#isOpen || this.#isArriving || this.#hasMissedFrame) return;
    const { size, focus, dialog, isMenuOpen } = this.view.state;
    const { chrome, panes, overlays } = this.scene;
    const drawn = (surfaces: Surface[]) => surfaces.flatMap(({ id }) => this.surfaces.get(id) ?? []);
    const frames = panes.flatMap(({ name, rect }) => {
      const frame = (name === focus && this.scrolling.mode?.frame()) || this.paneOf(name)?.frames.latest();
      return frame ? { frame, rect, hasCursor: name === focus && !dialog && !isMenuOpen } : [];
    });
    const layers = { chrome: drawn(chrome), panes: frames, overlays: drawn(overlays) };
    this.terminal.show(this.#composer.compose(size, layers), this.#mouseCapture);
    if (panes.some(({ name }) => name === focus)) this.typedAhead.notePaint();
  }

  get #mouseCapture(): MouseCapture {
    const { focus, snapshot } = this.view.state;
    if (!snapshot.settings.mouse) return 'off';
    return this.paneOf(focus)?.modes.mouseTrackingMode === 'any' ? 'any' : 'drag';
  }
}
