// The command `crew events`.
import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { CrewEvent } from '../../protocol/events.ts';
import { count, DEFAULT_COUNT } from '../../protocol/params.ts';
import type { AttentionParts } from '../parts.ts';

export default serverCommand({
  summary: 'Print what happened, as JSON lines',
  topic: 'Reports',
  params: { count, follow: { type: 'boolean', short: 'f', help: 'Go on printing events as they happen' } },
  examples: ['crew events --follow'],
  server: 'start',
  isRepeatable: true,
  doing: undefined,

  run({ count = DEFAULT_COUNT, follow }, { app, send, signal, attempt }: Call<AttentionParts>) {
    // A stream that an earlier server began has had all but this server's events.
    const isResumed = follow && attempt?.isRepeat;
    const recent = isResumed ? app.eventLog.between(performance.timeOrigin, Date.now()) : app.eventLog.recent(count);
    if (!follow) return recent;
    return new Promise<CrewEvent[]>((resolve, reject) => {
      const pass = (event: CrewEvent) => {
        if (send({ output: `${JSON.stringify(event)}\n` })) return;
        reject(new CrewError('Events were not read fast enough, so the stream was closed.', 'failed'));
        end();
      };
      const end = () => {
        app.eventLog.off('event', pass);
        app.stopping.removeEventListener('abort', end);
        resolve([]);
      };
      app.eventLog.on('event', pass);
      app.stopping.addEventListener('abort', end);
      signal.addEventListener('abort', end);
      recent.forEach(pass);
    });
  },

  // The stream is JSON lines whether or not --json is given.
  format: (events) => ({ value: undefined, out: events.map((event) => `${JSON.stringify(event)}\n`).join('') }),
});
