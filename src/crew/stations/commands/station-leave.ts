// The command `crew station leave`.
import { serverCommand } from '../../server-command.ts';

export default serverCommand({
  summary: 'Stop exchanging mail with other stations, and delete the stored credentials',
  topic: 'Crews',
  params: {},
  server: 'start',
  personOnly: true,

  async run(_, { app }) {
    const { station } = app.stations.require().membership;
    return { station, isWithdrawn: await app.stations.leave() };
  },

  format: ({ station, isWithdrawn }) => ({
    out: `This crew has left ${station}, and its credentials are deleted.\n`,
    note: isWithdrawn ? undefined : 'The NATS server could not be told, so the others list this crew as offline.',
  }),
});
