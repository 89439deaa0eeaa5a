import { echoPane } from '../loads/panes.js';
import { taskRepository } from '../loads/tasks.js';
import { timeEchoes } from './echo.js';

export const GATES = [1, 2];
/** Like a test suite, it keeps a core busy and prints as it goes. */
export const SUITE = `node -e 'for (const end = Date.now() + 2000; Date.now() < end; ) console.log(require("crypto").pbkdf2Sync("", "", 1e4, 32, "sha1"))'`;

/** The 99th percentile of the echo while two gates run over and over, and before they do. */
export async function echoBesideGates(session, verify) {
  const repository = await taskRepository(session, { tasks: 100, verify });
  for (const number of GATES) await repository.start(number);
  await session.open([echoPane('echo')]);
  const quiet = await timeEchoes(session.terminal);
  // A shell repeats them, because forking from here would delay the reading of the echoes.
  const loop = ['/bin/sh', '-c', 'until [ -e "$0" ]; do "$@" || exit; done', session.sandbox.path('typed')];
  const gates = GATES.map((number) =>
    session.sandbox.run([...loop, ...session.driver.command('gate', String(number))]),
  );
  const typing = timeEchoes(session.terminal).finally(() => session.sandbox.write('typed', ''));
  const [busy] = await Promise.all([typing, ...gates]);
  return { time: busy.p99, baseline: quiet.p99 };
}
