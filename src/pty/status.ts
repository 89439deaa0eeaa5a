// OSC 7501, the program status protocol, revision 0.4.
const STATES = ['idle', 'working', 'done', 'blocked', 'error'] as const;
const MAX_BODY_LENGTH = 4096 - '\x1b]7501;\x1b\\'.length;
const MAX_RECORDS = 256;

export const STATUS_SUPPORT = `\x1b]7501;?:states=${STATES.join(',')}:kinds=permission,question,auth\x1b\\`;

export interface Status {
  state: (typeof STATES)[number];
  kind: string;
  message: string;
}

/** What a program has reported about itself. Ids form a tree with `/`; the root's id is empty. */
export class StatusRecords {
  #records = new Map<string, Status>();

  get saved(): [id: string, status: Status][] {
    return [...this.#records];
  }

  set saved(records) {
    this.#records = new Map(records);
  }

  /** Takes the body of one sequence. False when it is not a valid report. */
  apply(body: string): boolean {
    if (body.length > MAX_BODY_LENGTH) return false;
    const fields = new Map<string, string>();
    for (const pair of body.split(':')) {
      const equals = pair.indexOf('=');
      if (equals > 0) fields.set(pair.slice(0, equals).trim(), pair.slice(equals + 1).trim());
    }
    const id = fields.get('id') ?? '';
    if (fields.get('state') === 'clear') {
      this.clear(id);
      return true;
    }
    const state = STATES.find((known) => known === fields.get('state'));
    if (!state) return false;
    const message = Buffer.from(fields.get('msg') ?? '', 'base64').toString();
    this.#records.delete(id);
    this.#records.set(id, { state, kind: fields.get('kind') ?? '', message });
    if (this.#records.size > MAX_RECORDS) this.#records.delete([...this.#records.keys()].find(Boolean)!);
    return true;
  }

  clear(id = ''): void {
    for (const known of this.#records.keys()) {
      if (id === '' || known === id || known.startsWith(`${id}/`)) this.#records.delete(known);
    }
  }

  /** The status of the whole program. A blocked record anywhere wins, since it needs the person. Next comes the root's. */
  get current(): Status | undefined {
    const newestFirst = [...this.#records.values()].reverse();
    const having = (state: Status['state']) => newestFirst.find((record) => record.state === state);
    return having('blocked') ?? this.#records.get('') ?? having('working') ?? newestFirst[0];
  }
}
