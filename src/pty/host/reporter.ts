import type { Pane } from '../pane.ts';
import type { Status } from '../status.ts';
import type { PaneEvent, PaneReport } from './messages.ts';

/** Even a pane that is watched closely is reported no more often than this. */
const MIN_GAP_MS = 4;
const MAX_EVENTS = 64;

export interface ServerLine {
  /** The server is away, or has not read the last reports yet. */
  readonly isBusy: boolean;
  readonly isConnected: boolean;
  send(message: object): void;
}

/** Keeps the server's picture of one pane up to date: at once for an event, and for mere output as late as it allows. */
export class Reporter {
  #delayMs = 1000;
  #events: PaneEvent[] = [];
  #hasOutput = false;
  #status: Status | undefined;
  #modes = '';
  #hadDraft: boolean;
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;
  #sentAt = 0;

  constructor(
    private readonly id: string,
    private readonly pane: Pane,
    private readonly server: ServerLine,
  ) {
    this.#hadDraft = pane.guard.hasDraft;
    this.#status = pane.status.current;
    pane.on('output', () => {
      this.#hasOutput = true;
      // The server needs the modes to route the next mouse event.
      this.within(this.#modes === modesOf(pane).join() ? this.#delayMs : 0);
    });
    pane.on('input', () => this.#noteInput());
    pane.on('status', () => {
      const status = pane.status.current;
      if (status === this.#status) return;
      this.#status = status;
      this.#add({ is: 'status', status: status ?? null });
    });
    pane.on('prompt', () => this.#add({ is: 'prompt' }));
    pane.on('bell', () => this.#add({ is: 'bell' }));
    pane.on('clipboard', (base64) => this.#add({ is: 'clipboard', base64 }));
    pane.on('exit', () => this.within(0));
  }

  /** How long mere output may go unreported. */
  set delayMs(delayMs: number) {
    this.#delayMs = delayMs;
    if (this.#hasOutput) this.within(delayMs);
  }

  within(delayMs: number): void {
    const now = performance.now();
    const dueAt = Math.max(now + delayMs, this.#sentAt + MIN_GAP_MS);
    if (dueAt >= this.#dueAt || !this.server.isConnected) return;
    clearTimeout(this.#timer);
    this.#dueAt = dueAt;
    this.#timer = setTimeout(() => this.#sendUnlessBusy(), dueAt - now);
  }

  send(): void {
    this.server.send({ report: this.take() });
  }

  take(): PaneReport {
    const { pane } = this;
    const screen = pane.screen.text();
    const { hasDraft, hasDeferred, lastInputAt } = pane.guard;
    const modes = modesOf(pane);
    const report: PaneReport = {
      id: this.id,
      screen,
      status: pane.status.current ?? null,
      isMidFrame: pane.frames.isMidFrame,
      isFrozen: pane.isFrozen,
      modes: { hasBracketedPaste: modes[0], wantsMouse: modes[1], isAlternate: modes[2] },
      hasDraft,
      hasDeferred,
      msSinceInput: Number.isFinite(lastInputAt) ? performance.now() - lastInputAt : null,
      backlog: pane.backlog,
      foreground: process.platform === 'linux' ? undefined : pane.foreground,
      exit: pane.exit,
      hasOutput: this.#hasOutput,
      events: this.#events,
    };
    this.stop();
    this.#modes = modes.join();
    this.#hadDraft = hasDraft;
    this.#events = [];
    this.#hasOutput = false;
    this.#sentAt = performance.now();
    return report;
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#dueAt = Number.POSITIVE_INFINITY;
  }

  #sendUnlessBusy(): void {
    this.stop();
    if (this.server.isBusy) this.within(100);
    else this.send();
  }

  #noteInput(): void {
    const { hasDraft } = this.pane.guard;
    if (hasDraft) this.within(this.#delayMs);
    else this.#add({ is: 'submit', hadDraft: this.#hadDraft });
    this.#hadDraft = hasDraft;
  }

  #add(event: PaneEvent): void {
    if (event.is === 'clipboard' || event.is === 'bell')
      this.#events = this.#events.filter(({ is }) => is !== event.is);
    if (this.#events.push(event) > MAX_EVENTS) this.#events.shift();
    this.within(0);
  }
}

function modesOf({ modes, isAlternate }: Pane): [boolean, boolean, boolean] {
  return [modes.bracketedPasteMode, modes.mouseTrackingMode !== 'none', isAlternate];
}
