// The command `crew station join`.
import { serverCommand } from '../../server-command.ts';
import { readAccess } from '../access.ts';
import { stationName } from '../names.ts';
import { access, url } from './shared.ts';
import list from './station-list.ts';

export default serverCommand({
  summary: 'Exchange mail with the crews of other machines, through your NATS server',
  topic: 'Crews',
  params: {
    url,
    name: { type: 'string', value: 'N', help: "This station's name; the host's by default" },
    ...access,
    force: { type: 'boolean', help: 'Take the name over from a machine that is gone' },
  },
  examples: ['crew station join tls://hub.example.com:4222 --name laptop --creds laptop.json'],
  server: 'start',
  personOnly: true,

  async run({ name, force = false, ...access }, call) {
    await call.app.stations.join(readAccess(access, call.cwd), stationName(name), force);
    return list.run({}, call);
  },

  format: ({ station, crew, url, fault }) => ({
    out: `Joined ${url} as ${station}:${crew}.\n`,
    note: fault ?? undefined,
  }),
});
