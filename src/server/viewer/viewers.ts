import type { Call } from '../../crew/call.ts';
import type { Member } from '../../crew/member.ts';
import type { Snapshot } from '../../protocol/snapshot.ts';
import type { Request, ViewEnd } from '../../protocol/wire.ts';
import { RemoteDisplay } from '../../pty/remote/remote-display.ts';
import type { Size } from '../../pty/types.ts';
import { arrive } from '../../ui/arrive.ts';
import { paneSize } from '../../ui/scene/build.ts';
import type { App } from '../app.ts';
import { Memos } from './memo.ts';
import { Viewer, type ViewOptions } from './viewer.ts';

/** A flood of bells from a pane becomes at most one in this time. */
const BELL_GAP_MS = 500;

type Terminal = NonNullable<Request['terminal']>;

/** All attached terminals. They decide each pane's size and focus. */
export class Viewers {
  /** What was last copied, for pasting into another member. */
  copied = '';
  /** The viewer that was used last comes first. */
  #viewers: Viewer[] = [];
  #watchers = new Map<Member, Viewer[]>();
  #lastFocus: string | undefined;
  #lastBell = Number.NEGATIVE_INFINITY;

  constructor(private readonly app: App) {}

  get isEmpty(): boolean {
    return this.#viewers.length === 0;
  }

  get paneSize(): Size | undefined {
    const viewer = this.#viewers.find(({ noResize }) => !noResize);
    return viewer && paneSize(viewer.view.state);
  }

  /** Shows a view until it is left, or until `leaving` is aborted. */
  async open(call: Call<App>, terminal: Terminal, options: ViewOptions, leaving: AbortSignal): Promise<ViewEnd> {
    const app = this.app;
    const { id, cols, rows, arrival } = terminal;
    const isRejoining = call.attempt?.isRepeat;
    const display = new RemoteDisplay(app.host, id, { cols, rows }, (host) => call.send({ host }));
    app.sshAgent.follow(call.env);
    app.notifier.adopt(call.env);
    app.announce();
    const claim = await display.claim();
    const parting = new Promise<ViewEnd>((resolve) => {
      const shows = isRejoining ? 'this crew' : arrival && 'another crew';
      const opening = { ...options, focus: options.focus ?? this.#lastFocus, size: claim.size, shows } as const;
      const viewer: Viewer = new Viewer(call, display, opening, (end) => {
        this.#remove(viewer);
        resolve(end);
      });
      const isFirst = this.#viewers.unshift(viewer) === 1;
      const memos = new Memos(app.kept);
      if (isRejoining) memos.restore(id, viewer.view, claim.hasLostInput);
      memos.follow(id, viewer.view);
      // Paint first, because the steps below wait for the disk.
      viewer.render();
      const digest = isFirst ? app.absence.end() : undefined;
      app.neighbours.watch();
      app.publish();
      if (!isRejoining) arrive(viewer.view, arrival ?? {}, digest);
      viewer.listen();
      leaving.addEventListener('abort', () => viewer.close());
      if (leaving.aborted || app.isStopping) viewer.close();
    });
    return parting.finally(() => display.close());
  }

  /** Passes a member's bell and clipboard to the viewers that show its pane at that time. */
  follow(member: Member): void {
    const { pane } = member;
    const watchers = () => this.#watchers.get(member) ?? [];
    pane.on('clipboard', (base64) => (watchers()[0] ?? this.#viewers[0])?.display.signal('copy', base64));
    pane.on('bell', () => {
      if (!this.app.settings.current.bell || performance.now() - this.#lastBell < BELL_GAP_MS) return;
      this.#lastBell = performance.now();
      for (const { display } of watchers()) display.signal('bell');
    });
  }

  update(snapshot: Snapshot): void {
    for (const viewer of this.#viewers) viewer.update(snapshot);
  }

  isInFront(viewer: Viewer): boolean {
    return this.#viewers[0] === viewer;
  }

  /** False when the viewer was in front already. */
  bringToFront(viewer: Viewer): boolean {
    if (this.isInFront(viewer)) return false;
    this.#viewers = [viewer, ...this.#viewers.filter((other) => other !== viewer)];
    return true;
  }

  /** A pane takes its size from the viewer last in use that shows it. A hidden pane is left as it is. */
  arrange(): void {
    const before = this.#watchers;
    const sizes = new Map<Member, Size>();
    const focused = new Set<Member>();
    this.#watchers = new Map();
    for (const viewer of this.#viewers) {
      for (const { name, rect } of viewer.scene.panes) {
        const member = this.app.members.find(name);
        if (!member) continue;
        this.#watchers.set(member, [...(this.#watchers.get(member) ?? []), viewer]);
        if (!viewer.noResize && !sizes.has(member)) sizes.set(member, rect);
        if (viewer.hasWindowFocus && name === viewer.view.state.focus) focused.add(member);
      }
    }
    this.#lastFocus = this.#viewers[0]?.view.state.focus ?? this.#lastFocus;
    for (const member of new Set([...before.keys(), ...this.#watchers.keys()])) {
      if (member.isGone) continue;
      const size = sizes.get(member);
      if (size) member.pane.resize(size);
      member.pane.focus(focused.has(member));
      if (focused.has(member)) member.markSeen();
    }
    for (const viewer of this.#viewers) viewer.sendRoute();
  }

  closeAll(farewell: string): void {
    for (const viewer of this.#viewers) viewer.close({ farewell });
  }

  #remove(viewer: Viewer): void {
    this.#viewers = this.#viewers.filter((other) => other !== viewer);
    this.arrange();
    if (!this.isEmpty) return;
    this.app.neighbours.dispose();
    this.app.absence.begin();
  }
}
