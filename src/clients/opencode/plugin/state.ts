import type { Failure } from '../../adapter.ts';
import { failureOf, type Outcome, report, reportState } from '../../hooks/plugin-link.ts';
import type { Event } from './api.ts';

/** Turns the events of all of opencode's sessions, its sub-agents' included, into the one state of a member. */
export class StateFollower {
  readonly #busy = new Set<string | Promise<unknown>>();
  readonly #questions = new Map<string, { sessionID: string; text: string }>();
  /** The sessions that wait to try a request again. */
  readonly #retries = new Map<string, Failure>();
  #outcome: Outcome = 'Idle';
  #failure: Failure | undefined;

  /** With `--auto`, a permission is still asked for, and granted at once. */
  constructor(private readonly isAutoApproved: boolean) {}

  /** A prompt is reported as `working`. If a dialog is open or a retry is pending, report that state again. */
  takePrompt(): void {
    if (this.#questions.size + this.#retries.size > 0) this.#report();
  }

  /** Counts the member as working until `work` ends, so that it does not look idle between two turns. */
  async during(work: Promise<unknown>): Promise<void> {
    this.#busy.add(work);
    await work;
    this.#busy.delete(work);
    this.#report();
  }

  take({ type, properties }: Event): void {
    switch (type) {
      case 'session.status': {
        const { sessionID, status } = properties;
        if (status.type === 'retry') this.#retries.set(sessionID, { text: status.message, resetsAt: status.next });
        else this.#retries.delete(sessionID);
        if (status.type === 'idle') this.#end(sessionID);
        else {
          this.#busy.add(sessionID);
          this.#outcome = 'Stop';
        }
        break;
      }
      case 'session.error': {
        if (!properties.sessionID) return;
        const { message = '', statusCode: status, responseHeaders: headers } = properties.error?.data ?? {};
        this.#failure = failureOf(message, { status, headers });
        this.#outcome = properties.error?.name === 'MessageAbortedError' ? 'Idle' : 'StopFailure';
        break;
      }
      case 'permission.asked': {
        if (this.isAutoApproved) return;
        const { id, sessionID, permission, patterns } = properties;
        this.#questions.set(id, { sessionID, text: `Allow ${permission}? ${patterns.join(', ')}` });
        break;
      }
      case 'question.asked': {
        const { id, sessionID, questions } = properties;
        this.#questions.set(id, { sessionID, text: questions[0]?.question || 'has a question' });
        break;
      }
      case 'permission.replied':
      case 'question.replied':
      case 'question.rejected':
        this.#questions.delete(properties.requestID);
        if (type === 'question.rejected' || properties.reply === 'reject') this.#outcome = 'Idle';
        break;
      default:
        return;
    }
    this.#report();
  }

  /** An interrupted session drops its questions without an event. */
  #end(session: string): void {
    this.#busy.delete(session);
    for (const [id, { sessionID }] of this.#questions) if (sessionID === session) this.#questions.delete(id);
  }

  #report(): void {
    const [question] = this.#questions.values();
    const [retry] = this.#retries.values();
    if (retry && !question) void report('Retry', { failure: retry });
    else reportState(question?.text, this.#busy.size > 0, this.#outcome, this.#failure);
  }
}
