import type { Pane } from '../pane.ts';
import type { Exit, Launch, Tty } from '../process.ts';
import type { Colours } from '../queries.ts';
import type { Status } from '../status.ts';
import type { Mouse, Rect, Size, Typing } from '../types.ts';
import { cropOf } from './compose.ts';
import type { TypedDelivery } from './messages.ts';
import { Reporter, type ServerLine } from './reporter.ts';
import { type PaneSetup, SpooledPane } from './spooled-pane.ts';

/** A pane as the keeper passes it to the next host. Later versions must go on reading this. */
export interface HeldPane extends PaneSetup {
  id: string;
  pid: number;
  /** Absent once the program has ended. */
  tty?: Tty;
  exit?: Exit;
  /** Absent once the server has closed the pane. */
  spool?: number[];
}

/** One pane of the host, with all that the server may ask of it. */
export class HostedPane {
  readonly pane: Pane;
  readonly reporter: Reporter;
  readonly held: HeldPane;
  readonly #spooled: SpooledPane;
  #hold: { write(text: string): void; release(): void; ended?: Promise<void> } | undefined;
  #isDialogOpen = false;

  constructor(source: HeldPane | (PaneSetup & { id: string; launch: Launch }), colours: Colours, server: ServerLine) {
    const { id, size, historyLines } = source;
    const former = 'launch' in source ? undefined : source;
    this.#spooled = new SpooledPane(source, colours, former?.spool);
    const { pane, spool } = this.#spooled;
    this.pane = pane;
    pane.exit = former?.exit;
    // Without a server, nobody can tell whether a dialog has opened.
    pane.guard.isDialogOpen = () => this.#isDialogOpen || !server.isConnected;
    this.reporter = new Reporter(id, pane, server);
    pane.on('input', () => this.#spooled.noteDraft());
    pane.on('exit', () => Object.assign(this.held, { tty: undefined, exit: pane.exit }));
    try {
      const tty = 'launch' in source ? pane.run(source.launch) : source.tty && pane.run(source.tty);
      this.held = { id, size, historyLines, pid: former?.pid ?? tty!.pid, tty, exit: pane.exit, spool: spool.fds };
    } catch (error) {
      spool.close();
      throw error;
    }
  }

  get delivery(): TypedDelivery | undefined {
    return this.#spooled.delivery;
  }

  /** The person's typing. False when it was dropped. */
  type(typing: Typing): boolean {
    const isTaken = this.pane.type(typing);
    this.reporter.send();
    return isTaken;
  }

  /** A mouse event at a point of `rect`, the place in which the pane is shown. */
  mouse(mouse: Mouse, rect: Rect): void {
    const { pane } = this;
    const from = cropOf(pane.frames.latest(), rect);
    const within = (value: number, size: number) => Math.max(0, Math.min(value, size - 1));
    pane.mouse({ ...mouse, x: within(mouse.x + from.x, pane.size.cols), y: within(mouse.y + from.y, pane.size.rows) });
  }

  resize({ cols, rows }: Size): void {
    this.#spooled.change({ size: { cols, rows } });
  }

  focus(isFocused: boolean): void {
    this.pane.focus(isFocused);
  }

  look(): void {
    this.pane.catchUp();
    this.reporter.send();
  }

  reportWithin(delayMs: number): void {
    this.reporter.delayMs = delayMs;
    if (delayMs === 0) this.pane.watch(this);
    else this.pane.watchers.delete(this);
  }

  history() {
    this.pane.catchUp();
    const { chunks, cursor } = this.pane.screen.history();
    return { chunks: chunks.map((chunk) => chunk.pack().toString('base64')), cursor };
  }

  takeStatus(body: string): void {
    this.#spooled.change({ status: body });
  }

  /** Clears the status, unless the program has reported another meanwhile. */
  clearStatus(seen: Status): void {
    if (JSON.stringify(seen) === JSON.stringify(this.pane.status.current)) this.#spooled.change({ status: null });
  }

  setDraft(hasDraft: boolean): void {
    this.#spooled.change({ hasDraft });
    this.reporter.within(0);
  }

  setDialogOpen(isOpen: boolean): void {
    this.#isDialogOpen = isOpen;
    this.pane.guard.flush();
    this.#spooled.noteDraft();
  }

  /** Defers the person's input until `release`. A server may take over the hold of the server before it. */
  hold(id: string, text: string): void {
    if (this.delivery?.id !== id || this.delivery.writes === 0)
      this.#spooled.change({ delivery: { id, text, writes: 0 } });
    this.pane.watch(this.pane.guard);
    if (!this.#hold) {
      // The guard calls back at once.
      const ended = this.pane.guard.hold((write) => new Promise<void>((release) => (this.#hold = { write, release })));
      this.#hold!.ended = ended;
    }
    this.reporter.send();
  }

  /** Pastes the held delivery, unless an earlier host has. Until it is submitted, it is a draft that no later message may join. */
  paste(pieces: string[]): true {
    if (this.delivery?.writes !== 0) return true;
    this.#spooled.change({ hasDraft: true });
    this.#deliver(pieces.map((text) => ({ type: 'paste', text })));
    return true;
  }

  submit(key: Typing): void {
    this.#deliver([key]);
  }

  async release(): Promise<void> {
    const hold = this.#hold;
    this.#hold = undefined;
    this.pane.watchers.delete(this.pane.guard);
    hold?.release();
    await hold?.ended;
    if (!hold || !this.held.spool) return;
    this.#spooled.noteDraft();
    this.reporter.send();
  }

  /** Lets the person type again. What is in the input box from now on may be theirs, so no server may go on with it. */
  abandonDelivery(): void {
    if (this.#hold) this.#spooled.change({ delivery: { id: '', text: '', writes: 0 } });
    this.release();
  }

  /** Keeps the screen as it is from now on. Refused if the person has typed since the guard was taken. */
  freeze(): boolean {
    if (this.pane.guard.hasDeferred || !this.#hold) return false;
    this.#spooled.change({ isFrozen: true });
    return true;
  }

  /** Before the host ends of its own accord. */
  flushSpool(): void {
    this.#spooled.spool.flush();
  }

  /** The terminal itself stays open until its program has ended, so that the program can save its state. */
  close(): void {
    this.held.spool = undefined;
    this.reporter.stop();
    this.#spooled.spool.close();
    this.pane.dispose();
  }

  #deliver(typings: Typing[]): void {
    const { delivery } = this;
    if (!this.#hold || !delivery) return;
    this.#spooled.change({ delivery: { ...delivery, writes: delivery.writes + 1 } });
    this.#hold.write(typings.map((typing) => this.pane.encode(typing)).join(''));
  }
}
