import type { KeptMap } from '../../base/kept.ts';
import { paneEnvironment } from '../../project/environment.ts';
import type { Environment } from '../../protocol/wire.ts';

/**
 * The environment of each task and pipeline, by its id: that of the command that started it. Its agents and its gates get
 * this one and no other. Environments hold keys, so they are only kept in memory, and `stop` or a reboot ends them.
 */
export class Environments {
  constructor(private readonly byId: KeptMap<Environment>) {}

  /** The environment of the first of these ids that has one. */
  of(...ids: (string | undefined)[]): Environment | undefined {
    return ids.map((id) => (id === undefined ? undefined : this.byId.get(id))).find(Boolean);
  }

  set(id: string, env: Environment): void {
    this.byId.set(id, paneEnvironment(env));
  }

  /** Sets the environment only if the id has none yet. */
  offer(id: string, env: Environment): void {
    if (!this.byId.get(id)) this.set(id, env);
  }

  forget(id: string): void {
    this.byId.delete(id);
  }
}
