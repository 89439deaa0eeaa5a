import type { Call } from '../../crew/call.ts';
import type { Member } from '../../crew/member.ts';
import type { Snapshot } from '../../protocol/snapshot.ts';
import type { ViewEnd } from '../../protocol/wire.ts';
import type { Size } from '../../pty/types.ts';
import { arrive } from '../../ui/arrive.ts';
import { paneSize } from '../../ui/scene/build.ts';
import type { App } from '../app.ts';
import type { TerminalLink } from './link.ts';
import { Viewer, type ViewOptions } from './viewer.ts';

/** A flood of bells from a pane becomes at most one in this time. */
const BELL_GAP_MS = 500;

/** All attached terminals. They decide each pane's size and focus, and get its output. */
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

  /** Shows a view until it is left. */
  open(call: Call<App>, link: TerminalLink, options: ViewOptions): Promise<ViewEnd> {
    const app = this.app;
    app.sshAgent.follow(call.env);
    app.notifier.adopt(call.env);
    app.announce();
    return new Promise((resolve) => {
      const focus = options.focus ?? this.#lastFocus;
      const viewer: Viewer = new Viewer(call, link, { ...options, focus }, (parting) => {
        this.#remove(viewer);
        resolve(parting);
      });
      const isFirst = this.#viewers.unshift(viewer) === 1;
      // Paint first, because the steps below wait for the disk.
      viewer.render();
      const digest = isFirst ? app.absence.end() : undefined;
      app.neighbours.watch();
      app.publish();
      arrive(viewer.view, link.arrival ?? {}, digest);
    });
  }

  /** Passes a member's output, bell and clipboard to the viewers that show its pane at that time. */
  follow(member: Member): void {
    const { pane } = member;
    const watchers = () => this.#watchers.get(member) ?? [];
    pane.on('output', () => {
      if (!pane.frames.isMidFrame || pane.frames.hasNewFrame) for (const { pacer } of watchers()) pacer.now();
    });
    pane.on('clipboard', (base64) => (watchers()[0] ?? this.#viewers[0])?.terminal.copy(base64));
    pane.on('bell', () => {
      if (!this.app.settings.current.bell || performance.now() - this.#lastBell < BELL_GAP_MS) return;
      this.#lastBell = performance.now();
      for (const { terminal } of watchers()) terminal.bell();
    });
  }

  update(snapshot: Snapshot): void {
    for (const viewer of this.#viewers) viewer.update(snapshot);
  }

  /** False when the viewer was in front already. */
  bringToFront(viewer: Viewer): boolean {
    if (this.#viewers[0] === viewer) return false;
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
      if (!this.#watchers.has(member)) member.pane.frames.drop();
    }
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
