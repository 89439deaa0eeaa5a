// The command `crew station list`.
import { EXIT } from '../../../protocol/errors.ts';
import { table } from '../../../protocol/table.ts';
import { serverCommand } from '../../server-command.ts';

export default serverCommand({
  summary: 'List the crews of the other stations',
  topic: 'Crews',
  params: {},
  server: 'start',

  async run(_, { app }) {
    const link = app.stations.require();
    await link.ready;
    const { station, crew, url } = link.membership;
    return { station, crew, url, fault: link.fault ?? null, peers: link.peers };
  },

  format({ station, crew, fault, peers }) {
    const rows = peers.map((peer) => [
      peer.station,
      peer.crew,
      peer.isOnline ? 'online' : 'offline',
      ...[peer.members, peer.needs].map(({ length }) => (peer.isOnline ? String(length) : '-')),
    ]);
    const own = [station, crew, fault ? 'here, offline' : 'here', '', ''];
    const out = table([['STATION', 'CREW', 'STATE', 'MEMBERS', 'NEEDS'], own, ...rows]);
    return fault ? { out, note: `crew: ${fault}`, exitCode: EXIT.unreachable } : { out };
  },
});
