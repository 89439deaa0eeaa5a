import { setTimeout as sleep } from 'node:timers/promises';
import { quietPane, times } from '../loads/panes.js';
import { watchActivity } from '../probes/activity.js';

// V8 shrinks each heap in the twenty seconds after the last work, which belongs to starting rather than to idling.
const SETTLE_MS = 22_000;
const WATCH_MS = 10_000;

export default {
  figures: { cpu: 'CPU when idle, % of a core', wakeUps: 'Wake-ups when idle, per second' },
  note: `Idle: 16 silent panes and a viewer, watched for ${WATCH_MS / 1000} s after ${SETTLE_MS / 1000} s of rest.`,
  rounds: 1,
  async run(session) {
    await session.open(times(16, (index) => quietPane(`pane${index}`)));
    await sleep(SETTLE_MS);
    return watchActivity(session, WATCH_MS);
  },
};
