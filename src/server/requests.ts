import { EventEmitter } from 'node:events';
import type { Post } from '../crew/mail/post.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import type { Actor } from '../protocol/members.ts';

const MAX_REQUESTS = 100;

export interface PendingRequest {
  id: string;
  actor: Actor;
  what: string;
  since: number;
  run(): Promise<unknown>;
}

/** What others have asked for that only the person may do. A request holds an environment, so it is never stored. */
export class Requests extends EventEmitter<{ change: [] }> {
  readonly #post: Post;
  readonly #pending = new Map<string, PendingRequest>();
  #count = 0;

  constructor(post: Post) {
    super();
    this.#post = post;
  }

  get all(): PendingRequest[] {
    return [...this.#pending.values()];
  }

  add(actor: Actor, what: string, run: () => Promise<unknown>): void {
    if (this.all.some((known) => known.actor.name === actor.name && known.what === what)) return;
    if (this.#pending.size >= MAX_REQUESTS)
      throw new CrewError(`${MAX_REQUESTS} requests wait for the person already.`, 'failed');
    const id = `request-${++this.#count}`;
    this.#pending.set(id, { id, actor, what, run, since: Date.now() });
    this.emit('change');
  }

  /** False when there is no such request. */
  async answer(id: string, isApproved: boolean): Promise<boolean> {
    const request = this.#pending.get(id);
    if (!request) return false;
    this.#pending.delete(id);
    this.emit('change');
    const tell = (outcome: string) => {
      if (request.actor.kind === 'member')
        this.#post.notify(request.actor.name, `Your request to ${request.what} ${outcome}`);
    };
    try {
      if (isApproved) await request.run();
    } catch (error) {
      tell(`was approved, but failed: ${messageOf(error)}`);
      throw error;
    }
    tell(isApproved ? 'was approved and carried out.' : 'was refused by the person.');
    return true;
  }
}
