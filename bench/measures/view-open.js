import { median } from '../harness/statistics.js';
import { quietPane, times } from '../loads/panes.js';
import { FRAME, look, MENU, timeView } from '../probes/views.js';

/** Summon, message, log, Needs you, crews, digest, board, plan, events, Office, cost, mission, grid, palette, settings, keys. */
const KEYS = [...'amli\tdbPet$cg/o?'];

export default {
  figures: {
    menu: 'Opening the menu for the first time, key to frame, ms',
    median: `Opening each of ${KEYS.length} views for the first time, median, ms`,
    slowest: 'The slowest of them, ms',
  },
  crewOnly: true,
  against: FRAME.label,
  async run(session) {
    await session.open(times(8, (index) => quietPane(`pane${index}`)));
    await look();
    const menu = await session.terminal.timeFrame(MENU);
    await session.terminal.timeFrame('1');
    const samples = [];
    for (const key of KEYS) samples.push(await timeView(session, key));
    return { menu, median: median(samples), slowest: Math.max(...samples), baseline: FRAME.ms };
  },
};
