// The command `crew station prepare`.
import { serverCommand } from '../../server-command.ts';
import { readAccess } from '../access.ts';
import { stationName } from '../names.ts';
import { access, url } from './shared.ts';

export default serverCommand({
  summary: "Create the streams of these stations, as the NATS server's administrator",
  topic: 'Crews',
  params: { url, stations: { type: 'list', positional: true, required: true, help: 'Their names' }, ...access },
  examples: ['crew station prepare tls://hub.example.com:4222 laptop buildbox --creds admin.json'],
  server: 'start',
  personOnly: true,

  async run({ stations: given, ...access }, { app, cwd }) {
    const stations = given.map((name) => stationName(name));
    await app.stations.prepare(readAccess(access, cwd), stations);
    return { stations };
  },

  format: ({ stations }) => ({ out: `Ready for ${stations.join(', ')} to join.\n` }),
});
