import { setTimeout as sleep } from 'node:timers/promises';
import { COLUMNS, ROWS } from '../harness/size.js';
import { timeKey } from '../loads/diff.js';
import { echoOf } from '../loads/markers.js';
import { fullEchoPane, times } from '../loads/panes.js';
import { fullHistory } from '../loads/texts.js';
import { FRAME, MENU } from '../probes/views.js';

const KEYS = 'abcdefghijklmnopqrstuvwxyz';
const TRIES = 8;
/** Histories are compressed by then, and searching them takes longest. */
const SETTLE_MS = 3000;

export default {
  figures: {
    resize: 'Slowest key while the window is resized, 64 full histories, ms',
    search: 'Slowest key during a search that finds nothing, 64 full histories, ms',
  },
  crewOnly: true,
  against: FRAME.label,
  async run(session) {
    await session.open(times(64, (index) => fullEchoPane(`pane${index}`, fullHistory(index))));
    const { terminal } = session;
    await sleep(SETTLE_MS);
    let typed = 0;
    const slowestKey = async (disturb) => {
      const samples = [];
      for (let round = 0; round < TRIES; round++) {
        await disturb(round);
        for (const end = performance.now() + 100; performance.now() < end; await sleep(1)) {
          const key = KEYS[typed++ % KEYS.length];
          samples.push(await timeKey(terminal, key, echoOf(key), 'an echo'));
        }
      }
      return Math.max(...samples);
    };
    const resize = await slowestKey((round) =>
      terminal.resize(COLUMNS - 7 * ((round + 1) % TRIES), ROWS - ((round + 1) % 2)),
    );
    // The keys are typed in one terminal, and the searches in another.
    const other = session.secondView([...session.driver.viewer, '--no-resize']);
    await other.firstShown('pane0', 'the second dashboard');
    await other.timeFrame(`${MENU}[`);
    const search = await slowestKey(async (round) => {
      await other.timeFrame(`/absent${round}`);
      other.write('\r');
    });
    return { resize, search, baseline: FRAME.ms };
  },
};
