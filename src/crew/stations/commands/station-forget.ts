// The command `station forget`, which only crew's own processes call.
import { name } from '../../../protocol/params.ts';
import { nameKey } from '../../names.ts';
import { serverCommand } from '../../server-command.ts';

export default serverCommand({
  summary: "Forget another station's crew",
  params: { crew: { ...name, help: 'STATION:CREW' } },
  server: 'start',
  personOnly: true,

  async run({ crew }, { app }) {
    await app.stations.require().ready;
    app.stations.forget(nameKey(crew));
    return { name: crew };
  },
});
