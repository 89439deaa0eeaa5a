import { median } from '../harness/statistics.js';
import { markOf } from '../loads/markers.js';
import { fullEchoPane, times } from '../loads/panes.js';
import { fullHistory } from '../loads/texts.js';
import { look } from '../probes/views.js';

const PANES = 12;

export default {
  figures: {
    content: "Switching member, key to the pane's content, median, ms",
    median: 'Switching member, key to frame, median, ms',
    slowest: 'Switching member, slowest, ms',
  },
  note: `Switching: to each of ${PANES} full panes for the first time, until the pane's last line, and until the last byte of the frame around it.`,
  async run(session) {
    await session.open(times(PANES, (index) => fullEchoPane(`pane${index}`, fullHistory(index), markOf(index))));
    await look();
    const { terminal, driver } = session;
    const [contents, frames] = [[], []];
    for (let index = 1; index < PANES; index++) {
      const shown = terminal.next(markOf(index), `pane ${index}`);
      const pressed = performance.now();
      frames.push(await terminal.timeFrame(driver.nextKey));
      contents.push((await shown) - pressed);
    }
    return { content: median(contents), median: median(frames), slowest: Math.max(...frames) };
  },
};
