import type { Socket } from 'node:net';
import { ENTER_VIEW } from '../../protocol/terminal-modes.ts';
import type { Loan, ViewerFrame } from '../../protocol/wire.ts';
import type { Grid } from '../grid.ts';
import { InputDecoder } from '../input-decoder.ts';
import { type MouseCapture, OuterTerminal } from '../outer-terminal.ts';
import type { Pane } from '../pane.ts';
import type { InputEvent, Size } from '../types.ts';
import { Composer, type Placed } from './compose.ts';
import { type Claim, type DisplayNews, type Picture, type Route, TOO_MUCH_INPUT } from './messages.ts';
import { Pacer } from './pacer.ts';
import { unpackGrid } from './packed-grid.ts';
import type { Panes } from './panes.ts';
import type { ServerLine } from './reporter.ts';
import { TerminalLink } from './terminal-link.ts';

const MAX_SIZE: Size = { cols: 1000, rows: 500 };

type Signal = ['bell'] | ['copy', string] | ['setTitle', string] | ['notify', string, string];

/** One attached terminal. It paints the server's picture with the live panes in it, and types into the focused pane. */
export class Display {
  /** Input has been dropped since the last server went. */
  hasLostInput = false;
  /** The panes in the picture, each with our listener to its output. */
  readonly #shown = new Map<Pane, () => void>();
  #size: Size;
  #link: TerminalLink | undefined;
  #terminal: OuterTerminal | undefined;
  #picture: Picture | undefined;
  #grids = new Map<number, Grid>();
  #route: Route | undefined;
  #forwarded = 0;
  #isClaimed = false;
  #hasMissedFrame = false;
  #painted = 0;
  /** Signals that came before the terminal did. */
  readonly #early: Signal[] = [];
  readonly #composer = new Composer();
  readonly #pacer = new Pacer(() => this.#paint());
  readonly #decoder = new InputDecoder((event) => this.#take(event));

  constructor(
    private readonly id: string,
    size: Size,
    private readonly panes: Panes,
    private readonly server: ServerLine,
    private readonly onClose: () => void,
  ) {
    this.#size = bounded(size);
  }

  /** Takes the terminal that a `crew` command lends. Returns the reader of that command's later frames. */
  borrow(socket: Socket, loan: Loan): (frame: ViewerFrame) => void {
    const link = new TerminalLink(socket, loan, {
      input: (bytes) => this.#decoder.write(bytes),
      drain: () => this.#hasMissedFrame && this.#pacer.soon(),
      leave: () => {
        this.#tell({ isGone: true });
        this.close();
      },
    });
    if (!loan.isInView) link.write(ENTER_VIEW);
    this.#link = link;
    this.#terminal = new OuterTerminal(link, loan.env);
    for (const signal of this.#early.splice(0)) this.signal(...signal);
    if (isSame(bounded(loan.size), this.#size)) this.#paint();
    else this.#resize(loan.size);
    return (frame) => {
      if ('input' in frame) this.#decoder.write(Buffer.from(frame.input, 'base64'));
      else if ('resize' in frame) this.#resize(frame.resize);
    };
  }

  claim(): Claim {
    const claim = { size: this.#size, hasLostInput: this.hasLostInput };
    this.#route = undefined;
    this.#forwarded = this.#painted = 0;
    this.#isClaimed = true;
    this.hasLostInput = false;
    return claim;
  }

  /** The server has gone. Typing goes on reaching the pane, unless a key that was the server's has been lost. */
  disown(): void {
    this.#isClaimed = false;
    this.hasLostInput ||= this.#forwarded > (this.#route?.handled ?? 0);
    if (!this.#link) this.close();
  }

  show(picture: Picture): void {
    const known = new Map([...this.#grids, ...picture.grids.map(([id, grid]) => [id, unpackGrid(grid)] as const)]);
    this.#grids = new Map(
      picture.layers.flatMap((layer) => ('grid' in layer ? [[layer.grid, known.get(layer.grid)!]] : [])),
    );
    this.#picture = { ...picture, grids: [] };
    this.#watch(picture.layers.flatMap((layer) => ('pane' in layer && this.panes.find(layer.pane)?.pane) || []));
    this.#paint();
  }

  route(route: Route): void {
    this.#route = route;
  }

  signal(...signal: Signal): void {
    const [name, ...args] = signal;
    if (this.#terminal) (this.#terminal[name] as (...args: string[]) => void)(...args);
    else this.#early.push(signal);
  }

  close(): void {
    this.#pacer.cancel();
    this.#decoder.dispose();
    this.#link?.close();
    this.#link = this.#terminal = this.#picture = undefined;
    this.#watch([]);
    this.onClose();
  }

  #watch(panes: Pane[]): void {
    for (const [pane, onOutput] of this.#shown) {
      pane.off('output', onOutput).off('input', this.#onInput);
      pane.watchers.delete(this);
      if (!panes.includes(pane)) pane.frames.drop();
    }
    this.#shown.clear();
    for (const pane of panes) {
      pane.watch(this);
      const onOutput = () => (!pane.frames.isMidFrame || pane.frames.hasNewFrame) && this.#pacer.now();
      // First, so that nothing else comes between a key's echo and its painting.
      pane.prependListener('output', onOutput).on('input', this.#onInput);
      this.#shown.set(pane, onOutput);
    }
  }

  readonly #onInput = () => this.#pacer.expectEcho();

  #take(event: InputEvent): void {
    if (event.type === 'colour') {
      this.panes.colours.set(event.slot, event.value);
      return;
    }
    const isTyping = event.type === 'key' || event.type === 'text' || event.type === 'paste';
    const direct = !this.hasLostInput && this.#route?.handled === this.#forwarded ? this.#route.direct : undefined;
    const pane = direct && this.panes.find(direct.pane)?.pane;
    const isCrewKey = event.type === 'key' && direct?.except.includes(event.name);
    if (isTyping && pane && !isCrewKey && !pane.exit && !pane.isFrozen) {
      if (!pane.type(event)) this.#take({ type: 'refused', reason: TOO_MUCH_INPUT });
    } else if (this.#isClaimed) {
      this.#forwarded++;
      this.#tell({ input: event });
    } else this.hasLostInput ||= isTyping || (event.type === 'mouse' && event.action === 'press');
  }

  #resize(size: Size): void {
    this.#size = bounded(size);
    this.#terminal?.repaint();
    this.#tell({ resize: this.#size });
    this.#paint();
  }

  #paint(): void {
    const [terminal, picture] = [this.#terminal, this.#picture];
    this.#hasMissedFrame = Boolean(terminal?.isBusy);
    if (!terminal || !picture || this.#hasMissedFrame || !isSame(picture.size, this.#size)) return;
    const placed: Placed[] = [];
    for (const layer of picture.layers) {
      const { rect } = layer;
      const frame = 'pane' in layer ? this.panes.find(layer.pane)?.pane.frames.latest() : undefined;
      if ('grid' in layer)
        placed.push({ grid: this.#grids.get(layer.grid)!, rect, cursor: layer.cursor, hasCursor: true });
      else if (frame) placed.push({ ...frame, rect, hasCursor: layer.hasCursor });
    }
    terminal.show(this.#composer.compose(picture.size, placed), this.#mouseCapture(picture));
    if (this.#painted !== picture.number) this.#tell({ painted: picture.number });
    this.#painted = picture.number;
  }

  #mouseCapture({ mouse }: Picture): MouseCapture {
    if (!mouse) return 'off';
    return mouse.pane && this.panes.find(mouse.pane)?.pane.modes.mouseTrackingMode === 'any' ? 'any' : 'drag';
  }

  #tell(news: DisplayNews): void {
    if (this.#isClaimed) this.server.send({ display: this.id, news });
  }
}

const isSame = (a: Size, b: Size) => a.cols === b.cols && a.rows === b.rows;

function bounded({ cols, rows }: Size): Size {
  return { cols: Math.max(2, Math.min(cols, MAX_SIZE.cols)), rows: Math.max(1, Math.min(rows, MAX_SIZE.rows)) };
}
