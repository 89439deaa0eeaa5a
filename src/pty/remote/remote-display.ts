import type { Grid } from '../grid.ts';
import type { Display } from '../host/display.ts';
import type { Claim, DisplayNews, Layer, Picture, Route, ViewerInput } from '../host/messages.ts';
import { packGrid } from '../host/packed-grid.ts';
import type { Cursor, Rect, Size } from '../types.ts';
import type { HostLink } from './host-link.ts';

/** A layer of cells has the cells themselves here, and a number only on its way to the host. */
export type Shown = Extract<Layer, { pane: string }> | { rect: Rect; grid: Grid; cursor?: Cursor };

interface DisplayEvents {
  input(event: ViewerInput): void;
  resize(size: Size): void;
  /** The latest picture has reached the terminal. */
  painted(): void;
  /** A new host has the terminal, and knows nothing of the view. */
  reset(): void;
  leave(): void;
}

/** A viewer's terminal, which the host reads and paints, as the server knows it. */
export class RemoteDisplay {
  #events: DisplayEvents | undefined;
  /** News that came before anyone listened. */
  readonly #early: DisplayNews[] = [];
  #numbers = new Map<Grid, number>();
  #lastNumber = 0;
  #picture = { number: 0, json: '' };
  #route = '';
  #handled = 0;
  #isClaimed = false;

  constructor(
    private readonly host: HostLink,
    readonly id: string,
    private size: Size,
    /** Tells the viewer's command where to lend its terminal. */
    private readonly invite: (address: HostLink['address']) => void,
  ) {}

  async claim(): Promise<Claim> {
    this.host.on('news', this.#take);
    const claim = await this.#claim();
    this.host.on('replaced', this.#rejoin);
    return claim;
  }

  listen(events: DisplayEvents): void {
    this.#events = events;
    for (const news of this.#early.splice(0)) this.#take(this.id, news);
  }

  /** `version` makes it a new picture, whose painting is reported, even if it looks like the last. */
  show(size: Size, shown: Shown[], mouse: Picture['mouse'], version: unknown): void {
    if (!this.#isClaimed) return;
    const numbers = new Map<Grid, number>();
    const layers = shown.map((layer): Layer => {
      if ('pane' in layer) return layer;
      numbers.set(layer.grid, numbers.get(layer.grid) ?? this.#numbers.get(layer.grid) ?? ++this.#lastNumber);
      return { ...layer, grid: numbers.get(layer.grid)! };
    });
    const json = JSON.stringify([size, layers, mouse, version]);
    if (json === this.#picture.json) return;
    const fresh = [...numbers].filter(([grid]) => !this.#numbers.has(grid));
    const grids = fresh.map(([grid, number]): Picture['grids'][number] => [number, packGrid(grid)]);
    this.#numbers = numbers;
    this.#picture = { number: this.#picture.number + 1, json };
    this.#tell('show', { number: this.#picture.number, size, layers, grids, mouse });
  }

  route(direct: Route['direct']): void {
    const route = { handled: this.#handled, direct };
    if (!this.#isClaimed || JSON.stringify(route) === this.#route) return;
    this.#route = JSON.stringify(route);
    this.#tell('route', route);
  }

  readonly signal: Display['signal'] = (...signal) => this.#tell('signal', ...signal);

  /** Resolves when the host has let go of the terminal. */
  async close(): Promise<void> {
    this.#events = undefined;
    this.#isClaimed = false;
    this.host.off('news', this.#take).off('replaced', this.#rejoin);
    await this.host.ask('display', [this.id, 'close']);
  }

  async #claim(): Promise<Claim> {
    this.#isClaimed = false;
    const claim = (await this.host.ask('claim', [this.id, this.size]))!;
    this.#numbers.clear();
    this.#picture.json = this.#route = '';
    this.#handled = 0;
    this.#isClaimed = true;
    this.invite(this.host.address);
    return claim;
  }

  readonly #rejoin = () => this.#claim().then(() => this.#events?.reset());

  readonly #take = (id: string, news: DisplayNews): void => {
    const events = this.#events;
    if (id !== this.id) return;
    if (!events) this.#early.push(news);
    else if ('input' in news) {
      this.#handled++;
      events.input(news.input);
    } else if ('resize' in news) {
      this.size = news.resize;
      events.resize(news.resize);
    } else if ('isGone' in news) events.leave();
    else if (news.painted === this.#picture.number) events.painted();
  };

  #tell<Name extends 'show' | 'route' | 'signal'>(method: Name, ...args: Parameters<Display[Name]>): void {
    this.host.tell('display', this.id, method, ...args);
  }
}
