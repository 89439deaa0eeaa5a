import { EventEmitter } from 'node:events';
import { CrewError, messageOf } from '../protocol/errors.ts';
import type { Actor } from '../protocol/members.ts';
import type { MessageQueue } from './mail/message-queue.ts';

const MAX_REQUESTS = 100;

export interface Request {
  actor: Actor;
  /** Completes "NAME asks to …". */
  what: string;
  /** All that would be done, for the person to see. */
  details?: string;
  /** A request replaces the same actor's earlier request on this topic. */
  topic?: string;
  run(): Promise<unknown>;
  /** Completes "Your request to … " once it has run. */
  done?: string;
}

/** What others have asked for that only the person may do. A request holds an environment, so it is never stored. */
export class Requests extends EventEmitter<{ change: [] }> {
  readonly #pending = new Map<string, Request & { id: string; since: number }>();
  #count = 0;

  constructor(private readonly mail: MessageQueue) {
    super();
  }

  get all() {
    return [...this.#pending.values()];
  }

  add(request: Request): void {
    const { actor, what, details, topic } = request;
    for (const known of this.all)
      if (topic && known.topic === topic && known.actor.name === actor.name) this.#pending.delete(known.id);
    if (this.all.some((known) => known.actor.name === actor.name && known.what === what && known.details === details))
      return;
    if (this.#pending.size >= MAX_REQUESTS)
      throw new CrewError(
        `${MAX_REQUESTS} requests wait for the person already. Ask again once they have answered some.`,
        'failed',
      );
    const id = `request-${++this.#count}`;
    this.#pending.set(id, { ...request, id, since: Date.now() });
    this.emit('change');
  }

  async answer(id: string, isApproved: boolean): Promise<void> {
    const request = this.#pending.get(id);
    if (!request) throw new CrewError('That request has been answered already.', 'failed');
    const { actor, what, run, done = 'was approved and carried out.' } = request;
    this.#pending.delete(id);
    this.emit('change');
    const tell = (outcome: string) =>
      actor.kind === 'member' && this.mail.notify(actor.name, `Your request to ${what} ${outcome}`);
    try {
      if (isApproved) await run();
    } catch (error) {
      tell(`was approved, but failed: ${messageOf(error)}`);
      throw error;
    }
    tell(isApproved ? done : 'was refused by the person.');
  }
}
