import { EventEmitter } from 'node:events';
import { Emulator } from './emulator.ts';
import { ALL_KEYS, encodeKey } from './encode-key.ts';
import { Flood } from './flood.ts';
import { Frames } from './frames.ts';
import { PASTE_END, PASTE_START } from './input-decoder.ts';
import { type Effect, InputGuard } from './input-guard.ts';
import { KeyboardModes } from './keyboard-modes.ts';
import { keyTyping } from './keys.ts';
import { encodeMouse } from './mouse.ts';
import { type Exit, type Launch, PtyProcess } from './process.ts';
import { foregroundCommand } from './process-tree.ts';
import { answerQueries, type Colours } from './queries.ts';
import { STATUS_SUPPORT, StatusRecords } from './status.ts';
import type { Mouse, Size, Typing } from './types.ts';

/** A program that asks without reading the answers gets no more of them past this backlog. */
const MAX_REPLY_BACKLOG = 64 * 1024;
const MAX_INPUT_BACKLOG = 64 * 1024 * 1024;

interface PaneOptions {
  size: Size;
  historyLines: number;
  colours: Colours;
}

interface PaneEvents {
  output: [];
  input: [];
  status: [];
  /** A shell has marked its prompt (OSC 133). */
  prompt: [];
  bell: [];
  clipboard: [base64: string];
  exit: [];
  /** The program has exited, or the pane has been disposed of. */
  closed: [];
}

/** A program in a terminal of its own. Its screen stays after it exits. */
export class Pane extends EventEmitter<PaneEvents> {
  readonly status = new StatusRecords();
  readonly guard: InputGuard;
  readonly frames: Frames;
  exit: Exit | undefined;
  /** For a program in a nested terminal, as under tmux: the id of a process on that inner terminal. */
  innerPid: (() => number) | undefined;
  readonly #emulator: Emulator;
  readonly #keyboard: KeyboardModes;
  readonly #flood: Flood;
  readonly #process: PtyProcess;
  #typedSinceReport = 0;
  #isFocused = false;
  #isDisposed = false;

  constructor(launch: Launch, { size, historyLines, colours }: PaneOptions) {
    super();
    this.setMaxListeners(0);
    this.#emulator = new Emulator(size, historyLines);
    const { xterm } = this.#emulator;
    const isFlooded = () => this.#flood.isOn;
    this.frames = new Frames(xterm, () => this.emit('output'), isFlooded);
    this.#keyboard = new KeyboardModes(xterm.term, (text) => this.#reply(text));
    this.guard = new InputGuard((bytes) => this.#process.writer.write(bytes));
    this.#flood = new Flood(this.#emulator, (bytes) => {
      this.#emulator.write(bytes);
      this.#changed();
    });
    this.#listen(colours);
    const onExit = (exit: Exit) => {
      this.#flood.flush();
      this.exit = exit;
      this.emit('exit');
      this.emit('closed');
    };
    this.#process = new PtyProcess(launch, size, (bytes) => this.#isDisposed || this.#flood.write(bytes), onExit);
  }

  get pid(): number {
    return this.#process.pid;
  }

  get foreground(): string[] {
    return this.innerPid ? foregroundCommand(this.innerPid()) : this.#process.foreground;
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
    return this.#process.writer.backlog;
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
    this.#process.resize(size);
    this.#changed();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.emit('closed');
    this.removeAllListeners();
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
    if (this.backlog < MAX_REPLY_BACKLOG) this.#process.writer.write(text);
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
