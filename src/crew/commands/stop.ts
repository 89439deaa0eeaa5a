import { hostLock, isHeld, serverLock } from '../../base/lock.ts';
import { logPath } from '../../base/log.ts';
import { findProject } from '../../project/project.ts';
import { kindOf } from '../../protocol/errors.ts';
import { plural } from '../../protocol/text.ts';
import { encodeFrame } from '../../protocol/wire.ts';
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
    const { stateDir } = findProject(process.cwd(), process.env);
    const outcome = await send().catch((error) => stopHostAlone(stateDir, error));
    const lock = serverLock(stateDir).read();
    const deadline = Date.now() + EXIT_WAIT_MS;
    while (isHeld(lock) && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 5));
    return outcome;
  },
});

/** A server that fails at every start cannot be asked. Its host then closes the terminals, which ends the members. */
async function stopHostAlone(stateDir: string, error: unknown) {
  const host = hostLock(stateDir).read();
  if (kindOf(error) !== 'unreachable' || !isHeld(host) || process.env.CREW_AGENT) throw error;
  const socket = process
    .getBuiltinModule('node:net')
    .connect({ path: host.socket, signal: AbortSignal.timeout(EXIT_WAIT_MS) });
  await new Promise((resolve, reject) =>
    socket
      .on('error', reject)
      .on('close', resolve)
      .resume()
      .write(encodeFrame({ op: 'quit', args: [] })),
  );
  return {
    value: { stopped: [] },
    note: `The server did not answer, so the members' terminals were closed. See ${logPath(stateDir)}.`,
  };
}
