import { isHeld, serverLock } from '../../base/lock.ts';
import { findProject } from '../../project/project.ts';
import { plural } from '../../protocol/text.ts';
import { requireNoMember } from '../call.ts';
import { serverCommand } from '../server-command.ts';

const EXIT_WAIT_MS = 3000;

export default serverCommand({
  summary: 'End the server and all members, who can be resumed',
  topic: 'Members',
  params: {},
  server: 'running',

  async run(_, call) {
    requireNoMember(call, 'stop the whole crew');
    const stopped = call.app.members.all.map(({ name }) => name);
    await call.app.stop();
    return { stopped };
  },

  format: ({ stopped }) => ({
    out: `Stopped ${plural(stopped.length, 'member')}.${stopped.length > 0 ? ' crew resume brings them back.' : ''}\n`,
  }),

  withoutServer: () => ({ stopped: [] }),

  /** Waits for the server to exit, so that the next command does not find it. */
  async inCaller(_, send) {
    const outcome = await send();
    const lock = serverLock(findProject(process.cwd(), process.env).stateDir).read();
    const deadline = Date.now() + EXIT_WAIT_MS;
    while (isHeld(lock) && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 5));
    return outcome;
  },
});
