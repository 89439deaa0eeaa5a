import { version } from '../../../package.json';
import { findProject } from '../../project/project.ts';
import { restartServer } from '../../project/restart-server.ts';
import { plural } from '../../protocol/text.ts';
import { requireNoMember } from '../call.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: "Replace crew's own processes with the installed version; the members keep running",
  topic: 'Members',
  params: {},
  server: 'running',
  doing: 'Restarting',

  async run(_, call): Promise<{ version: string; pid?: number; members?: string[] }> {
    requireNoMember(call, 'restart crew');
    await call.app.restart(call.install);
    return { version, pid: process.pid };
  },

  async inCaller() {
    const members = await restartServer(findProject(process.cwd(), process.env));
    const value = { version, members: members ?? [] };
    if (!members) return { value, note: 'No crew is running here, so there is nothing to restart.' };
    return { value, out: `This crew now runs on crew ${version}, with its ${plural(members.length, 'member')}.\n` };
  },
});
