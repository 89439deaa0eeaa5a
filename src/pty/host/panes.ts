import { closeSync } from 'node:fs';
import { log } from '../../base/log.ts';
import type { Launch } from '../process.ts';
import type { Colours } from '../queries.ts';
import { type HeldPane, HostedPane } from './hosted-pane.ts';
import type { ServerLine } from './reporter.ts';
import type { PaneSetup } from './spooled-pane.ts';

/** The host's panes. */
export class Panes {
  /** The colours of the terminal that was last attached. */
  readonly colours: Colours = new Map();
  /** A closed pane stays here until its program has ended. */
  readonly #panes = new Map<string, HostedPane>();

  constructor(
    private readonly server: ServerLine,
    /** Called when the descriptors that the keeper must hold have changed. */
    private readonly onChange: () => void,
  ) {}

  get all(): HostedPane[] {
    return [...this.#panes.values()].filter(({ held }) => held.spool);
  }

  get held(): HeldPane[] {
    return [...this.#panes.values()].map(({ held }) => held);
  }

  find(id: string): HostedPane | undefined {
    const hosted = this.#panes.get(id);
    return hosted?.held.spool && hosted;
  }

  inherit(held: HeldPane): void {
    try {
      if (held.spool) this.#add(new HostedPane(held, this.colours, this.server));
      else if (held.tty) closeSync(held.tty.fd);
    } catch (error) {
      // One pane that cannot be restored must not cost the others their host.
      log(error);
    }
  }

  /** Opening the same pane again changes nothing, so the server may repeat a call that a host did not answer. */
  open(id: string, launch: Launch, setup: PaneSetup): HostedPane {
    return this.find(id) ?? this.#add(new HostedPane({ id, launch, ...setup }, this.colours, this.server));
  }

  close(id: string): void {
    this.find(id)?.close();
    this.#forgetIfOver(id);
  }

  #add(hosted: HostedPane): HostedPane {
    const { id } = hosted.held;
    this.#panes.set(id, hosted);
    hosted.pane.on('exit', () => this.#forgetIfOver(id));
    return hosted;
  }

  #forgetIfOver(id: string): void {
    const { spool, tty } = this.#panes.get(id)?.held ?? {};
    if (!spool && !tty) this.#panes.delete(id);
    this.onChange();
  }
}
