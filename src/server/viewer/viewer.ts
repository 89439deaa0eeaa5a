import type { Call } from '../../crew/call.ts';
import type { Snapshot } from '../../protocol/snapshot.ts';
import { plural } from '../../protocol/text.ts';
import type { ViewEnd } from '../../protocol/wire.ts';
import type { Claim, Route, ViewerInput } from '../../pty/host/messages.ts';
import type { RemoteDisplay, Shown } from '../../pty/remote/remote-display.ts';
import type { RemotePane } from '../../pty/remote/remote-pane.ts';
import type { Typing } from '../../pty/types.ts';
import { showsOnlyOffice } from '../../ui/office/page.ts';
import { buildScene } from '../../ui/scene/build.ts';
import type { Scene, Surface } from '../../ui/scene/scene.ts';
import { createViewStore } from '../../ui/store.ts';
import { View } from '../../ui/view.ts';
import type { App } from '../app.ts';
import { alert, titleOf } from './alerts.ts';
import { hostFor } from './host.ts';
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

export interface Opening extends ViewOptions, Pick<Claim, 'size'> {
  /** The terminal shows another crew, or an earlier server's picture of this one, until this view has been drawn. */
  shows?: 'another crew' | 'this crew';
}

/** One attached terminal's view. It tells the terminal host what to paint, and which keys may go straight to a pane. */
export class Viewer {
  readonly app: App;
  readonly view: View;
  readonly router = new InputRouter(this);
  readonly scrolling: Scrolling;
  readonly typedAhead: TypedAhead;
  readonly surfaces: Surfaces;
  readonly noResize: boolean;
  hasWindowFocus = true;
  #scene: Scene | undefined;
  readonly #openedAt = Date.now();
  #ageTimer: NodeJS.Timeout | undefined;
  #isOpen = true;
  #shows: Opening['shows'];
  #isRenderPending = false;

  constructor(
    call: Call<App>,
    readonly display: RemoteDisplay,
    { noResize, shows, ...start }: Opening,
    private readonly onClose: (parting: ViewEnd) => void,
  ) {
    const { app, env } = call;
    this.app = app;
    this.noResize = noResize;
    this.#shows = shows;
    this.view = new View(createViewStore({ ...start, snapshot: app.snapshot() }), hostFor(this, call));
    this.typedAhead = new TypedAhead(this.view, { publish: () => app.publish(), onOver: () => this.sendRoute() });
    this.scrolling = new Scrolling(this.view, (text) => {
      app.viewers.copied = text;
      display.signal('copy', Buffer.from(text).toString('base64'));
    });
    this.surfaces = new Surfaces(!env.NO_COLOR, () => {
      this.#shows = undefined;
      this.#sendPicture();
      this.sendRoute();
    });
    this.view.store.subscribe(() => this.#invalidate());
  }

  /** Begins to take the terminal's input. */
  listen(): void {
    const setTitle = () => this.display.signal('setTitle', titleOf(this.view.state.snapshot));
    setTitle();
    this.display.listen({
      input: (event) => this.#take(event),
      resize: (size) => {
        this.view.set({ size });
        this.markInUse();
      },
      painted: () => this.scene.panes.some(({ name }) => name === this.view.state.focus) && this.typedAhead.notePaint(),
      reset: () => {
        setTitle();
        this.render();
      },
      leave: () => this.close(),
    });
  }

  get scene(): Scene {
    this.#scene ??= buildScene(this.view);
    return this.#scene;
  }

  paneOf(name: string | undefined): RemotePane | undefined {
    return name === undefined ? undefined : this.app.members.find(name)?.pane;
  }

  update(snapshot: Snapshot): void {
    const { focus, isAttached, snapshot: before } = this.view.state;
    if (isAttached && !this.app.members.roster.find(focus ?? '')) {
      this.close({ farewell: `${focus} was released.` });
      return;
    }
    this.view.update(snapshot);
    alert(this.display, before, snapshot, { watched: this.hasWindowFocus ? focus : undefined, since: this.#openedAt });
  }

  /** Types into the focused member. */
  type(typing: Typing): void {
    // A key that changed the layout may have come in the same read: the pane gets its new size first.
    if (this.#isRenderPending) this.render();
    const member = this.app.members.find(this.view.state.focus ?? '');
    if (!member || this.typedAhead.stops(typing, member)) return;
    if (member.state === 'asleep') this.view.say(`${member.name} is waking, and gets your keys once it is ready.`);
    this.view.attempt(() => this.app.sleep.type(member, typing));
  }

  markInUse(): void {
    if (this.app.viewers.bringToFront(this) || !this.hasWindowFocus) this.setWindowFocus(true);
  }

  setWindowFocus(hasFocus: boolean): void {
    this.hasWindowFocus = hasFocus;
    if (hasFocus) this.app.viewers.bringToFront(this);
    this.app.viewers.arrange();
  }

  /** Lays the screen out and has it painted: once for all the changes that one event made. */
  render(): void {
    this.#isRenderPending = false;
    if (!this.#isOpen) return;
    const { chrome, overlays, panes, showsAge } = this.scene;
    const { mode } = this.scrolling;
    const rect = panes.find(({ name }) => name === this.view.state.focus)?.rect;
    if (mode && (mode.size.cols !== rect?.cols || mode.size.rows !== rect.rows)) this.scrolling.end();
    this.surfaces.want([...chrome, ...overlays]);
    this.app.viewers.arrange();
    this.#sendPicture();
    clearTimeout(this.#ageTimer);
    // The Office has times of day and no ages.
    if (showsAge && !showsOnlyOffice(this.view.state))
      this.#ageTimer = setTimeout(() => this.view.set(), AGE_REFRESH_MS);
  }

  sendRoute(): void {
    if (this.#isOpen) this.display.route(this.#direct);
  }

  close(parting?: ViewEnd): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    clearTimeout(this.#ageTimer);
    this.typedAhead.dispose();
    this.view.dispose();
    this.surfaces.want([]);
    const running = this.app.members.all.filter(({ state }) => state !== 'exited').length;
    const farewell = `${plural(running, 'member')} still running. Come back with crew; end with crew stop.`;
    this.onClose(parting ?? { farewell: running > 0 ? farewell : '' });
  }

  /** Keys typed before this crew is on the screen are dropped: a second Enter could answer a dialog unseen. */
  #take(event: ViewerInput): void {
    if (this.#isOpen && (event.type === 'focus' || this.#shows !== 'another crew')) this.router.route(event);
    queueMicrotask(() => this.sendRoute());
  }

  /** The pane that the host may type into by itself, which it may whenever `#take` would only pass the typing on. */
  get #direct(): Route['direct'] {
    const { focus, dialog, isMenuOpen, isAttached, keymap } = this.view.state;
    const member = this.app.members.find(focus ?? '');
    const isOurs = dialog || isMenuOpen || this.scrolling.mode || this.router.isHolding || !this.typedAhead.isOver;
    const isInUse = this.hasWindowFocus && this.app.viewers.isInFront(this);
    if (!member || isOurs || !isInUse || this.app.sleep.takesKeys(member)) return undefined;
    return { pane: member.pane.id, except: keymap.directKeys(isAttached) };
  }

  #invalidate(): void {
    this.#scene = undefined;
    const { scrolling } = this;
    if (scrolling.mode && scrolling.pane !== this.paneOf(this.view.state.focus)) scrolling.end();
    if (this.#isRenderPending) return;
    this.#isRenderPending = true;
    queueMicrotask(() => this.#isRenderPending && this.render());
  }

  #sendPicture(): void {
    if (!this.#isOpen || this.#shows) return;
    const { size, focus, dialog, isMenuOpen, snapshot, jumps } = this.view.state;
    const { chrome, panes, overlays } = this.scene;
    const drawn = (surfaces: Surface[]) => surfaces.flatMap(({ id }) => this.surfaces.get(id) ?? []);
    const live = panes.flatMap(({ name, rect }): Shown | [] => {
      const hasCursor = name === focus && !dialog && !isMenuOpen;
      const frame = name === focus ? this.scrolling.mode?.frame() : undefined;
      if (frame) return { rect, grid: frame.grid, cursor: hasCursor ? frame.cursor : undefined };
      const pane = this.paneOf(name);
      return pane ? { rect, pane: pane.id, hasCursor } : [];
    });
    const mouse = snapshot.settings.mouse ? { pane: this.paneOf(focus)?.id } : undefined;
    this.display.show(size, [...drawn(chrome), ...live, ...drawn(overlays)], mouse, [jumps, focus]);
  }
}
