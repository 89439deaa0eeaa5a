import { EventEmitter } from 'node:events';
import type { KeptMap } from '../base/kept.ts';
import type { Settings } from '../protocol/settings.ts';
import type { MessageQueue } from './mail/message-queue.ts';
import type { Members } from './members.ts';

/** While it is on, nudges a lead that has been idle for too long. It is off again after `stop`. */
export class Watchdog extends EventEmitter<{ change: [] }> {
  #timer: NodeJS.Timeout | undefined;
  /** The lead's idle time counts from no earlier than this. */
  #armedAt = 0;

  constructor(
    private readonly members: Members,
    private readonly mail: MessageQueue,
    private readonly settings: () => Settings,
    private readonly kept: KeptMap<boolean>,
  ) {
    super();
    members.on('change', () => this.check());
  }

  get isOn(): boolean {
    return Boolean(this.kept.get('on'));
  }

  turn(isOn: boolean): void {
    if (isOn !== this.isOn) this.#armedAt = performance.now();
    this.kept.set('on', isOn);
    this.check();
    this.emit('change');
  }

  check(): void {
    clearTimeout(this.#timer);
    const lead = this.isOn ? this.members.lead : undefined;
    if (lead?.state !== 'idle') return;
    const { timeoutSeconds, message } = this.settings().watchdog;
    const wait = timeoutSeconds * 1000 - Math.min(lead.msInState, performance.now() - this.#armedAt);
    if (wait <= 0) this.#armedAt = performance.now();
    this.#timer = setTimeout(() => this.check(), wait > 0 ? wait : timeoutSeconds * 1000).unref();
    // Send no second nudge while a message is still waiting, behind a draft for example.
    if (wait <= 0 && !this.mail.isDelivering(lead)) this.mail.notify(lead.name, message);
  }
}
