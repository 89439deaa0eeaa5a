import { until } from '../harness/until.js';
import { DONE } from '../loads/markers.js';
import { printingPane, quietPane } from '../loads/panes.js';
import { colouredFlood } from '../loads/texts.js';

export default {
  figures: { time: '50 MB of coloured Unicode, hidden, s' },
  note: "The hidden flood's time includes the subject's own command for reading the pane.",
  async run(session) {
    await session.open([quietPane('front'), printingPane('flood', colouredFlood())]);
    const started = performance.now();
    session.go('flood');
    // Reading the pane any earlier would compete with the flood.
    await session.printed('flood');
    await until('the end of the flood', async () => (await session.driver.screen('flood')).includes(DONE));
    return { time: (performance.now() - started) / 1000 };
  },
};
