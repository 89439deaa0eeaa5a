import type { Event, ServerInput, UserMessage } from './api.ts';

/** A request that comes while a turn is still winding down only joins that turn. */
const MAX_REQUESTS = 3;

/**
 * A prompt that comes mid-turn waits in the conversation for the model's next step. If the turn ends first, by Esc, a
 * refused permission or an error, opencode leaves it there. A message then gets a turn of its own.
 */
export class UnansweredMail {
  /** The latest unanswered message of each session. */
  readonly #waiting = new Map<string, { message: UserMessage; isStored: boolean; isRequested: boolean }>();

  constructor(private readonly client: ServerInput['client']) {}

  add(session: string, message: UserMessage): void {
    this.#waiting.set(session, { message, isStored: false, isRequested: false });
  }

  /** Returns the turn that was started because of this event, if any. */
  take({ type, properties }: Event): Promise<void> | undefined {
    if (type === 'message.updated') {
      const { sessionID, parentID } = properties.info;
      const waiting = this.#waiting.get(sessionID);
      // Ids ascend, and a reply names the latest prompt that it has seen.
      if (waiting && parentID && parentID >= waiting.message.id) this.#waiting.delete(sessionID);
    }
    if (type === 'message.part.updated') {
      const waiting = this.#waiting.get(properties.part.sessionID);
      if (waiting?.message.id === properties.part.messageID) waiting.isStored = true;
    }
    if (type !== 'session.status' || properties.status.type !== 'idle') return undefined;
    // Until the message's text is stored, a turn would answer an empty message. The message's own prompt starts a turn later.
    const waiting = this.#waiting.get(properties.sessionID);
    return waiting?.isStored && !waiting.isRequested ? this.#requestTurn(properties.sessionID) : undefined;
  }

  async #requestTurn(id: string): Promise<void> {
    const waiting = this.#waiting.get(id)!;
    waiting.isRequested = true;
    const { id: messageID, agent, model } = waiting.message;
    // The same message with no new parts, so that nothing is said twice.
    const body = { messageID, agent, model, variant: model.variant, parts: [] };
    for (let count = 0; count < MAX_REQUESTS && this.#waiting.get(id) === waiting; count++)
      await this.client.session.prompt({ path: { id }, body }).catch(() => undefined);
  }
}
