import type { Terminal } from '@xterm/headless';

const MAX_STACK = 16;
const ALL_FLAGS = 31;

/** How a program has asked for its keys: the kitty keyboard protocol and modifyOtherKeys, which xterm does not track. */
export class KeyboardModes {
  modifyOtherKeys = 0;
  readonly #term: Terminal;
  /** The protocol keeps one stack of flags for each screen. */
  #stacks = { normal: [0], alternate: [0] };

  constructor(term: Terminal, reply: (text: string) => void) {
    this.#term = term;
    const on = (prefix: string, final: string, handle: (first: number, second: number) => void) =>
      term.parser.registerCsiHandler({ prefix, final }, (params) => {
        handle(Number(params[0]) || 0, Number(params[1]) || 0);
        return true;
      });
    on('?', 'u', () => reply(`\x1b[?${this.kitty}u`));
    on('>', 'u', (flags) => {
      if (this.#stack.push(flags & ALL_FLAGS) > MAX_STACK) this.#stack.splice(1, 1);
    });
    on('<', 'u', (count) => {
      this.#stack.splice(-(count || 1));
      if (this.#stack.length === 0) this.#stack.push(0);
    });
    on('=', 'u', (flags, mode) => {
      const next = mode === 2 ? this.kitty | flags : mode === 3 ? this.kitty & ~flags : flags;
      this.#stack.splice(-1, 1, next & ALL_FLAGS);
    });
    on('>', 'm', (resource, level) => {
      if (resource === 4) this.modifyOtherKeys = level;
    });
    term.buffer.onBufferChange(({ type }) => {
      // A full-screen program that dies must not leave its flags to the next one.
      if (type === 'normal') this.#stacks.alternate = [0];
    });
  }

  get kitty(): number {
    return this.#stack.at(-1)!;
  }

  get applicationCursor(): boolean {
    return this.#term.modes.applicationCursorKeysMode;
  }

  get saved() {
    return { stacks: this.#stacks, modifyOtherKeys: this.modifyOtherKeys };
  }

  set saved({ stacks, modifyOtherKeys }) {
    this.#stacks = stacks;
    this.modifyOtherKeys = modifyOtherKeys;
  }

  reset(): void {
    this.#stacks = { normal: [0], alternate: [0] };
    this.modifyOtherKeys = 0;
  }

  get #stack(): number[] {
    return this.#stacks[this.#term.buffer.active.type];
  }
}
