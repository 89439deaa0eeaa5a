import { Chunk } from '../chunk.ts';
import { Pane, type PaneState } from '../pane.ts';
import type { Colours } from '../queries.ts';
import type { Size } from '../types.ts';
import type { TypedDelivery } from './messages.ts';
import { RECORD, Spool } from './spool.ts';

/** Output that never ends its sequence gets a checkpoint all the same, once that is this many times overdue. */
const FORCED_CHECKPOINT = 8;
/** In a flood, checkpoints are this many times rarer. */
const FLOOD_CHECKPOINT = 4;
const LAST_ASCII = 0x7f;

/** What changes a pane, apart from its program's output. */
type Change =
  { size: Size } | { hasDraft: boolean } | { status: string | null } | { isFrozen: true } | { delivery: TypedDelivery };
type Checkpoint = PaneState & { size: Size; hasDraft: boolean; isFrozen: boolean; delivery?: TypedDelivery };

export interface PaneSetup {
  size: Size;
  historyLines: number;
}

/** A pane with a spool, from which the next host can make the same pane again. */
export class SpooledPane {
  readonly pane: Pane;
  readonly spool: Spool;
  delivery: TypedDelivery | undefined;
  #hasDraft = false;

  constructor({ size, historyLines }: PaneSetup, colours: Colours, inherited?: number[]) {
    this.spool = new Spool(inherited);
    const entries = inherited ? this.spool.read() : [];
    const saved = entries.find(([kind]) => kind === RECORD.checkpoint)?.[1];
    const checkpoint: Checkpoint | undefined = saved && JSON.parse(saved.toString());
    const pane = new Pane({ size: checkpoint?.size ?? size, historyLines, colours });
    this.pane = pane;
    if (checkpoint) {
      const history = entries.flatMap(([kind, bytes]) => (kind === RECORD.history ? Chunk.unpack(bytes) : []));
      pane.restore(history, checkpoint);
      pane.guard.hasDraft = checkpoint.hasDraft;
      pane.isFrozen = checkpoint.isFrozen;
      this.delivery = checkpoint.delivery;
    } else this.#checkpoint(true);
    for (const [kind, bytes] of entries) {
      if (kind === RECORD.output) pane.replay(bytes);
      else if (kind === RECORD.change) this.#apply(JSON.parse(bytes.toString()));
    }
    this.#hasDraft = pane.guard.hasDraft;
    pane.on('read', (bytes) => {
      if (pane.isFlooded) this.spool.gather(bytes);
      else this.spool.append(RECORD.output, bytes);
      const { overdue } = this.spool;
      const isForced = overdue > FORCED_CHECKPOINT;
      // Any other byte may be in the middle of a character.
      if (isForced || (overdue > (pane.isFlooded ? FLOOD_CHECKPOINT : 1) && bytes.at(-1)! <= LAST_ASCII))
        this.#checkpoint(isForced);
    });
  }

  change(change: Change): void {
    this.#apply(change);
    this.spool.append(RECORD.change, Buffer.from(JSON.stringify(change)));
  }

  /** Call after anything that may have begun or ended a draft. */
  noteDraft(): void {
    const { hasDraft } = this.pane.guard;
    if (hasDraft !== this.#hasDraft) this.change({ hasDraft });
  }

  #apply(change: Change): void {
    const { pane } = this;
    if ('size' in change) pane.resize(change.size);
    else if ('hasDraft' in change) pane.guard.hasDraft = this.#hasDraft = change.hasDraft;
    else if ('delivery' in change) this.delivery = change.delivery;
    else if ('isFrozen' in change) pane.isFrozen = true;
    else if (change.status === null) pane.status.clear();
    else pane.takeStatus(change.status);
  }

  #checkpoint(isForced: boolean): void {
    const { pane } = this;
    const saved = pane.save(isForced);
    if (!saved) return;
    const state: Checkpoint = {
      ...saved.state,
      size: pane.size,
      hasDraft: pane.guard.hasDraft,
      isFrozen: pane.isFrozen,
      delivery: this.delivery,
    };
    this.spool.checkpoint(
      saved.history.map((chunk) => chunk.pack()),
      Buffer.from(JSON.stringify(state)),
    );
  }
}
