import { median } from '../harness/statistics.js';
import { fullEchoPane, times } from '../loads/panes.js';
import { fullHistory } from '../loads/texts.js';
import { look } from '../probes/views.js';

const PANES = 12;

export default {
  figures: { median: 'Switching member, key to frame, median, ms', slowest: 'Switching member, slowest, ms' },
  note: `Switching: to each of ${PANES} full panes for the first time, until the last byte of the pane and of the frame around it.`,
  async run(session) {
    await session.open(times(PANES, (index) => fullEchoPane(`pane${index}`, fullHistory(index))));
    await look();
    const samples = [];
    for (let left = PANES - 1; left > 0; left--) samples.push(await session.terminal.timeFrame(session.driver.nextKey));
    return { median: median(samples), slowest: Math.max(...samples) };
  },
};
