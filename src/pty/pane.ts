import { EventEmitter } from 'node:events';
import type { Chunk } from './chunk.ts';
import { Emulator } from './emulator.ts';
import { ALL_KEYS, encodeKey } from './encode-key.ts';
import { Flood } from './flood.ts';
import { Frames } from './frames.ts';
import { PASTE_END, PASTE_START } from './input-decoder.ts';
import { type Effect, InputGuard } from './input-guard.ts';
import { KeyboardModes } from './keyboard-modes.ts';
import { keyTyping } from './keys.ts';
import { encodeMouse } from './mouse.ts';
import { type Exit, type Launch, PtyProcess, type Tty } from './process.ts';
import { answerQueries, type Colours } from './queries.ts';
import { STATUS_SUPPORT, StatusRecords } from './status.ts';
import type { Mouse, Size, Typing } from './types.ts';
import { isBetweenSequences } from './xterm/saved.ts';

/** A program that asks without reading the answers gets no more of them past this backlog. */
const MAX_REPLY_BACKLOG = 64 * 1024;
const MAX_INPUT_BACKLOG = 64 * 1024 * 1024;

interface PaneOptions {
  size: Size;
  historyLines: number;
  colours: Colours;
}

interface PaneEvents {
  /** The screen has changed. */
  output: [];
  /** These bytes have been read and dealt with. */
  read: [bytes: Buffer];
  input: [];
  status: [];
  /** A shell has marked its prompt (OSC 133). */
  prompt: [];
  bell: [];
  clipboard: [base64: string];
  exit: [];
}

export type PaneState = NonNullable<ReturnType<Pane['save']>>['state'];

/** A program in a terminal of its own. Its screen stays after it exits. */
export class Pane extends EventEmitter<PaneEvents> {
  readonly status = new StatusRecords();
  readonly guard: InputGuard;
  readonly frames: Frames;
  exit: Exit | undefined;
  /** Whoever needs its output without delay. */
  readonly watchers = new Set<object>();
  /** The screen stays as it is, whatever the program writes. */
  isFrozen = false;
  readonly #emulator: Emulator;
  readonly #keyboard: KeyboardModes;
  readonly #flood: Flood;
  #process: PtyProcess | undefined;
  #typedSinceReport = 0;
  #isFocused = false;

  constructor({ size, historyLines, colours }: PaneOptions) {
    super();
    this.setMaxListeners(0);
    this.#emulator = new Emulator(size, historyLines);
    const { xterm } = this.#emulator;
    this.frames = new Frames(
      xterm,
      () => this.emit('output'),
      () => this.isFlooded,
    );
    this.#keyboard = new KeyboardModes(xterm.term, (text) => this.#reply(text));
    this.guard = new InputGuard((bytes) => this.#process?.write(bytes));
    this.#flood = new Flood(this.#emulator, (bytes) => {
      this.#emulator.write(bytes);
      this.#changed();
    });
    this.#listen(colours);
  }

  /** Starts a program, or takes over one that an earlier host started. Until then, nothing is answered. */
  run(source: Launch | Tty): Tty {
    const onData = (bytes: Buffer, isLate: boolean) => {
      if (this.isFrozen) return;
      this.#flood.write(bytes, isLate);
      this.emit('read', bytes);
    };
    this.#process = new PtyProcess(source, this.size, onData, (exit) => {
      this.#flood.flush();
      this.exit = exit;
      this.emit('exit');
    });
    this.#process.reads.isWatched = () => this.watchers.size > 0;
    return this.#process.tty;
  }

  watch(watcher: object): void {
    this.watchers.add(watcher);
    this.catchUp();
    this.#process?.reads.stop();
  }

  /** Reads the output that waits for its batch. */
  catchUp(): void {
    this.#process?.reads.catchUp();
  }

  /** Takes output that an earlier host has read. */
  replay(bytes: Buffer): void {
    this.#emulator.write(bytes);
  }

  /** All that another host needs to show the pane as it is now. Undefined in the middle of a sequence, unless forced. */
  save(isForced: boolean) {
    if (!isBetweenSequences(this.screen.xterm) && !isForced) return undefined;
    const { history, screen } = this.screen.save();
    return { history, state: { screen, keyboard: this.#keyboard.saved, status: this.status.saved } };
  }

  restore(history: Chunk[], { screen, keyboard, status }: PaneState): void {
    this.#emulator.restore(history, screen);
    this.#keyboard.saved = keyboard;
    this.status.saved = status;
  }

  get isFlooded(): boolean {
    return this.#flood.isOn;
  }

  get size(): Size {
    return this.#emulator.size;
  }

  get foreground(): string {
    return this.#process?.foreground ?? '';
  }

  get isAlternate(): boolean {
    return this.#emulator.isAlternate;
  }

  get screen(): Emulator {
    // While lines skip the emulator, its rows are older than the last of history.
    this.#flood.flush();
    return this.#emulator;
  }

  get modes() {
    return this.#emulator.xterm.term.modes;
  }

  /** Input that the program has not read yet, beyond what the kernel holds. */
  get backlog(): number {
    return this.#process?.backlog ?? 0;
  }

  /** The person's typing. False when it was dropped because too much is waiting. */
  type(typing: Typing): boolean {
    if (this.backlog > MAX_INPUT_BACKLOG) return false;
    const isTaken = this.guard.input(Buffer.from(this.encode(typing)), this.#effectOf(typing));
    this.emit('input');
    return isTaken;
  }

  /** The bytes for this typing, in the form that the program has asked for. */
  encode(typing: Typing): string {
    if (typing.type === 'key') return encodeKey(typing, this.#keyboard);
    if (typing.type === 'paste') {
      return this.modes.bracketedPasteMode ? PASTE_START + typing.text + PASTE_END : typing.text;
    }
    if (!(this.#keyboard.kitty & ALL_KEYS)) return typing.text;
    return Array.from(typing.text, (character) => encodeKey(keyTyping(character), this.#keyboard)).join('');
  }

  /** The body of one OSC 7501 report. */
  takeStatus(body: string): void {
    if (!this.status.apply(body)) return;
    this.#typedSinceReport = 0;
    this.emit('status');
  }

  mouse(mouse: Mouse): void {
    // Motion would use up the room that the guard has for keys.
    if (mouse.action === 'move' && this.guard.isHeld) return;
    this.guard.input(encodeMouse(mouse, this.modes.mouseTrackingMode, this.#emulator.xterm.hasSgrMouse), 'none');
  }

  focus(isFocused: boolean): void {
    if (isFocused === this.#isFocused) return;
    this.#isFocused = isFocused;
    if (this.modes.sendFocusMode) this.#reply(isFocused ? '\x1b[I' : '\x1b[O');
  }

  resize(size: Size): void {
    const { cols, rows } = this.#emulator.size;
    if (size.cols === cols && size.rows === rows) return;
    this.#flood.flush();
    this.#emulator.resize(size);
    this.#process?.resize(size);
    this.#changed();
  }

  dispose(): void {
    this.isFrozen = true;
    this.#flood.dispose();
    this.frames.stopTimer();
    this.#emulator.dispose();
  }

  #effectOf(typing: Typing): Effect {
    if (typing.type !== 'key') this.#typedSinceReport += typing.text.length;
    // A single letter answers a dialog. Further letters may reach the input box.
    if (this.status.current?.state === 'blocked' && this.#typedSinceReport <= 1) return 'answer';
    return typing.type === 'key' && typing.name === 'enter' ? 'submit' : 'edit';
  }

  #changed(): void {
    this.frames.invalidate();
    this.emit('output');
  }

  #reply(text: string): void {
    if (this.backlog < MAX_REPLY_BACKLOG) this.#process?.write(text);
  }

  #listen(colours: Colours): void {
    const { term } = this.#emulator.xterm;
    term.onData((text) => this.#reply(text));
    term.onBell(() => this.emit('bell'));
    answerQueries(term, colours, (text) => this.#reply(text));
    term.parser.registerOscHandler(7501, (body) => {
      if (body.startsWith('?')) this.#reply(STATUS_SUPPORT);
      else this.takeStatus(body);
      return true;
    });
    // Writes only. A request to read the clipboard is never answered or passed on.
    term.parser.registerOscHandler(52, (body) => {
      const base64 = /^\w*;([A-Za-z\d+/]+={0,2})$/.exec(body)?.[1];
      if (base64) this.emit('clipboard', base64);
      return true;
    });
    term.parser.registerOscHandler(133, (mark) => {
      if (mark.startsWith('A')) this.emit('prompt');
      return true;
    });
    term.parser.registerEscHandler({ final: 'c' }, () => {
      this.#keyboard.reset();
      this.status.clear();
      this.emit('status');
      return false;
    });
  }
}
