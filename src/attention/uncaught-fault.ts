// The first error that nothing in the server caught, until the person dismisses it. The log has every error.
import { EventEmitter } from 'node:events';
import { attempt } from '../base/attempt.ts';
import { logPath } from '../base/log.ts';
import { messageOf } from '../protocol/errors.ts';
import { oneLine } from '../protocol/text.ts';

export class UncaughtFault extends EventEmitter<{ change: [] }> {
  text: string | undefined;

  constructor(private readonly stateDir: string) {
    super();
  }

  note(error: unknown): void {
    // If showing a fault is itself what fails, showing every fault would loop for ever.
    if (this.text) return;
    // Anything can be thrown, even a value that has no text. An error from here would end the server.
    const cause = attempt(() => oneLine(messageOf(error), 200));
    this.text = `had a fault and went on: ${cause}. See ${logPath(this.stateDir)}`;
    this.emit('change');
  }

  dismiss(): void {
    this.text = undefined;
    this.emit('change');
  }
}
