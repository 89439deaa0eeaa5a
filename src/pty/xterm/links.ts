import type { Core } from './core.ts';

const MAX_LINKS = 4096;
const MAX_LINK_LENGTH = 2083;

/** Takes the place of xterm's link table, which grows for as long as a program keeps redrawing a link. */
export class Links {
  readonly #ids = new Map<string, number>();
  readonly #uris = new Map<number, string>();
  #lastId = 0;

  constructor({ _oscLinkService: service }: Core) {
    service.registerLink = ({ uri }) => this.#intern(uri);
    service.addLineToLink = () => {};
  }

  get(id: number): string | undefined {
    return this.#uris.get(id);
  }

  #intern(uri: string): number {
    if (uri.length > MAX_LINK_LENGTH || /[\x00-\x1f\x7f-\x9f]/.test(uri)) return 0;
    const id = this.#ids.get(uri) ?? ++this.#lastId;
    // Inserting it anew keeps the map in order of last use.
    this.#ids.delete(uri);
    this.#ids.set(uri, id);
    this.#uris.set(id, uri);
    if (this.#ids.size > MAX_LINKS) {
      const [oldestUri, oldestId] = this.#ids.entries().next().value!;
      this.#ids.delete(oldestUri);
      this.#uris.delete(oldestId);
    }
    return id;
  }
}
