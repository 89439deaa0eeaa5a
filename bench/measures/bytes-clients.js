import { playingPane } from '../loads/panes.js';
import { RECORDED_CLIENTS } from '../loads/recordings.js';
import { watchBytes } from '../probes/bytes.js';

/** By then the first answer has filled the screen. */
const FROM = 0.5;

export default {
  figures: Object.fromEntries(RECORDED_CLIENTS.map((client) => [client, `Bytes sent for ${client} as recorded, kB/s`])),
  rounds: 1,
  async run(session) {
    const rates = {};
    for (const client of RECORDED_CLIENTS) {
      rates[client] = await watchBytes(session, playingPane(client, client, FROM));
      session.assertHealthy();
      await session.stop();
    }
    return rates;
  },
};
