import { EventEmitter } from 'node:events';
import type { Kept, KeptMap } from '../base/kept.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import type { Actor } from '../protocol/members.ts';
import type { Environment } from '../protocol/wire.ts';
import type { MessageQueue } from './mail/message-queue.ts';

const MAX_REQUESTS = 100;

/** What an approval does: it runs a command as it was called, or gives the member who asked a note. */
export type Action =
  | { command: string; args: unknown; env: Environment; cwd: string; member?: string }
  | { note: [key: string, value: unknown] };

export interface Request {
  actor: Actor;
  /** Completes "NAME asks to …". */
  what: string;
  /** All that would be done, for the person to see. */
  details?: string;
  /** A request replaces the same actor's earlier request on this topic. */
  topic?: string;
  action: Action;
  /** Completes "Your request to … " once it has run. */
  done?: string;
}

/** What others have asked for that only the person may do. A request holds an environment, so it is only kept in memory. */
export class Requests extends EventEmitter<{ change: [] }> {
  readonly #pending: KeptMap<Request & { id: string; since: number }>;
  readonly #counts: KeptMap<number>;

  constructor(
    private readonly mail: MessageQueue,
    kept: Kept,
    private readonly carryOut: (request: Request) => unknown,
  ) {
    super();
    this.#pending = kept.section('requests');
    this.#counts = kept.section('counts');
  }

  get all() {
    return this.#pending.entries.map(([, request]) => request);
  }

  add(request: Request): void {
    const { actor, what, details, topic } = request;
    for (const known of this.all)
      if (topic && known.topic === topic && known.actor.name === actor.name) this.#pending.delete(known.id);
    if (this.all.some((known) => known.actor.name === actor.name && known.what === what && known.details === details))
      return;
    if (this.all.length >= MAX_REQUESTS)
      throw new CrewError(
        `${MAX_REQUESTS} requests wait for the person already. Ask again once they have answered some.`,
        'failed',
      );
    const number = (this.#counts.get('requests') ?? 0) + 1;
    const id = `request-${number}`;
    this.#counts.set('requests', number);
    this.#pending.set(id, { ...request, id, since: Date.now() });
    this.emit('change');
  }

  async answer(id: string, isApproved: boolean): Promise<void> {
    const request = this.#pending.get(id);
    if (!request) throw new CrewError('That request has been answered already.', 'failed');
    const { actor, what, done = 'was approved and carried out.' } = request;
    this.#pending.delete(id);
    this.emit('change');
    const tell = (outcome: string) =>
      actor.kind === 'member' && this.mail.notify(actor.name, `Your request to ${what} ${outcome}`);
    try {
      if (isApproved) await this.carryOut(request);
    } catch (error) {
      tell(`was approved, but failed: ${messageOf(error)}`);
      throw error;
    }
    tell(isApproved ? done : 'was refused by the person.');
  }
}
