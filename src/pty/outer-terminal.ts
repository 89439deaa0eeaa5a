import type { Frame } from './frames.ts';
import { Painter } from './painter.ts';
import { COLOUR_SLOTS } from './queries.ts';

const MOUSE_OFF = '\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l';
const MOUSE_ON = { drag: '\x1b[?1000h\x1b[?1002h\x1b[?1006h', any: '\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h' };
const MAX_BACKLOG = 1024 * 1024;

export type MouseCapture = 'off' | keyof typeof MOUSE_ON;

export interface Output {
  write(text: string): void;
  /** Bytes that the terminal has not taken yet. */
  readonly backlog: number;
}

/** The person's terminal. Text given to it must be free of control characters. */
export class OuterTerminal {
  readonly #output: Output;
  readonly #env: Record<string, string | undefined>;
  readonly #painter = new Painter();
  #mouse: MouseCapture = 'off';
  #title = '';

  constructor(output: Output, env: Record<string, string | undefined>) {
    this.#output = output;
    this.#env = env;
    output.write(COLOUR_SLOTS.map((slot) => `\x1b]${slot};?\x1b\\`).join(''));
  }

  /** A slow terminal misses frames rather than falling behind. */
  get isBusy(): boolean {
    return this.#output.backlog > 0;
  }

  show(frame: Frame, mouse: MouseCapture): void {
    const capture = mouse === this.#mouse ? '' : MOUSE_OFF + (mouse === 'off' ? '' : MOUSE_ON[mouse]);
    this.#mouse = mouse;
    this.#output.write(capture + this.#painter.paint(frame));
  }

  repaint(): void {
    this.#painter.forget();
  }

  setTitle(title: string): void {
    if (title !== this.#title) this.#signal(`\x1b]2;${title}\x1b\\`);
    this.#title = title;
  }

  bell(): void {
    this.#signal('\x07');
  }

  copy(base64: string): void {
    this.#signal(`\x1b]52;c;${base64}\x1b\\`);
  }

  /** A desktop notification, raised by the terminal so that it also works over SSH. */
  notify(title: string, body: string): void {
    const { TERM = '', VTE_VERSION, TMUX } = this.#env;
    let sequence = `\x1b]9;${title}: ${body}\x1b\\`;
    if (TERM.includes('kitty')) sequence = `\x1b]99;;${title}: ${body}\x1b\\`;
    else if (VTE_VERSION || /^(foot|rxvt)/.test(TERM))
      sequence = `\x1b]777;notify;${title.replaceAll(';', ',')};${body}\x1b\\`;
    this.#signal(TMUX ? `\x1bPtmux;${sequence.replaceAll('\x1b', '\x1b\x1b')}\x1b\\` : sequence);
  }

  #signal(sequence: string): void {
    if (this.#output.backlog < MAX_BACKLOG) this.#output.write(sequence);
  }
}
