import { setTimeout as sleep } from 'node:timers/promises';
import { busyAgents } from '../loads/panes.js';

export default {
  figures: { rate: 'Bytes sent for one visible agent, kB/s' },
  rounds: 1,
  async run(session) {
    await session.open(busyAgents(1));
    const before = session.terminal.bytes;
    const started = performance.now();
    await sleep(3000);
    const bytes = session.terminal.bytes - before;
    if (bytes === 0) throw new Error("The agent's frames were not drawn.");
    return { rate: bytes / (performance.now() - started) };
  },
};
