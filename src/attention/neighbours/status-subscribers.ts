import type { Call } from '../../crew/call.ts';
import type { CrewSummary } from '../../protocol/crews.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { AttentionParts } from '../parts.ts';

interface Subscriber {
  tell(glance: CrewSummary): void;
  end(): void;
}

/** The servers of other crews that show this crew's needs to a viewer. */
export class StatusSubscribers {
  readonly #all = new Set<Subscriber>();

  get isEmpty(): boolean {
    return this.#all.size === 0;
  }

  /** Sends the caller the first glance and then each change, until either side ends. */
  serve({ send, signal }: Call, first: CrewSummary): Promise<null> {
    return new Promise((resolve, reject) => {
      let last = '';
      const end = () => {
        this.#all.delete(subscriber);
        resolve(null);
      };
      const tell = (glance: CrewSummary) => {
        const text = JSON.stringify(glance);
        const isRead = text === last || send({ glance });
        last = text;
        if (isRead) return;
        reject(new CrewError('Its changes were not read fast enough.', 'failed'));
        end();
      };
      const subscriber = { tell, end };
      this.#all.add(subscriber);
      signal.addEventListener('abort', end);
      tell(first);
    });
  }

  update(glance: CrewSummary): void {
    for (const { tell } of this.#all) tell(glance);
  }

  dispose(): void {
    for (const { end } of this.#all) end();
  }
}

/** A glance is the short status of this crew that other crews show. */
export function summarizeCrew(app: AttentionParts): CrewSummary {
  const running = app.members.all.map(({ info }) => info).filter(({ state }) => state !== 'exited');
  return {
    members: running.length,
    working: running.filter(({ state }) => state === 'working').length,
    needs: app.needs,
    done: running.filter(({ outcome }) => outcome === 'done').map(({ name, since }) => ({ name, since })),
  };
}
