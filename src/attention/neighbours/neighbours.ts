import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { isHeld, serverLock } from '../../base/lock.ts';
import { log } from '../../base/log.ts';
import { ANY_FILE, watchFile } from '../../base/watch-file.ts';
import { ask, type OnFrame } from '../../project/ask-server.ts';
import { crewsDir, knownCrews } from '../../project/known-crews.ts';
import type { Project } from '../../project/project.ts';
import { NO_ANSWER, seen, unseen } from '../../project/sightings.ts';
import type { CrewState } from '../../protocol/crews.ts';
import { oneLine } from '../../protocol/text.ts';

interface Neighbour {
  crew: Project;
  sighting: CrewState;
  /** The connection to that crew's server, while the server runs. */
  connection?: { pid: number; closer: AbortController };
}

/**
 * Follows the machine's other crews without polling. A running crew sends its changes over a connection, which closes
 * when that crew ends. A crew that starts rewrites its entry in the folder of known crews.
 */
export class Neighbours extends EventEmitter<{ change: [] }> {
  readonly #known = new Map<string, Neighbour>();
  #stopWatching: (() => void) | undefined;

  constructor(private readonly home: Project) {
    super();
  }

  get all(): CrewState[] {
    return [...this.#known.values()].map(({ crew, sighting }) => ({ ...sighting, name: oneLine(crew.name) }));
  }

  find(stateDir: string): Project | undefined {
    return this.#known.get(stateDir)?.crew;
  }

  watch(): void {
    this.#stopWatching ??= watchFile(join(crewsDir(process.env), ANY_FILE), () => this.#refresh());
    this.#refresh();
  }

  dispose(): void {
    this.#stopWatching?.();
    this.#stopWatching = undefined;
    for (const stateDir of this.#known.keys()) this.#forget(stateDir);
  }

  #refresh(): void {
    try {
      const crews = knownCrews(process.env).filter(({ stateDir }) => stateDir !== this.home.stateDir);
      for (const stateDir of this.#known.keys())
        if (!crews.some((crew) => crew.stateDir === stateDir)) this.#forget(stateDir);
      for (const crew of crews) this.#visit(crew);
    } catch (error) {
      // This crew's dashboard works without the others.
      log(error);
    }
    this.emit('change');
  }

  #visit(crew: Project): void {
    const lock = serverLock(crew.stateDir).read();
    const known = this.#known.get(crew.stateDir);
    if (known?.connection && known.connection.pid === lock?.pid) {
      // The crew may have been renamed.
      known.crew = crew;
      return;
    }
    known?.connection?.closer.abort();
    const connection = isHeld(lock) ? { pid: lock.pid, closer: new AbortController() } : undefined;
    const neighbour = { crew, connection, sighting: unseen(crew, connection && NO_ANSWER) };
    this.#known.set(crew.stateDir, neighbour);
    if (connection) this.#listen(neighbour, connection.closer);
  }

  async #listen(neighbour: Neighbour, closer: AbortController): Promise<void> {
    const { crew } = neighbour;
    const { signal } = closer;
    const note = (sighting: CrewState) => {
      neighbour.sighting = sighting;
      if (!signal.aborted) this.emit('change');
    };
    const onFrame: OnFrame = (frame) => 'glance' in frame && note(seen(crew, frame.glance));
    try {
      await ask(
        crew,
        { op: 'glance', args: { follow: true } },
        { onFrame, signal, hasNoTimeout: true, isRepeatable: true },
      );
      note(unseen(crew));
    } catch (error) {
      note(unseen(crew, error));
    }
    closer.abort();
    neighbour.connection = undefined;
  }

  #forget(stateDir: string): void {
    this.#known.get(stateDir)?.connection?.closer.abort();
    this.#known.delete(stateDir);
  }
}
