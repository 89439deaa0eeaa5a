import { echoPane, listenerPane, times } from '../loads/panes.js';
import { taskRepository } from '../loads/tasks.js';
import { timeEchoes } from '../probes/echo.js';
import { GATES, SUITE } from '../probes/gates.js';

const LISTENERS = times(16, (index) => listenerPane(`ada${index}`));
/** A shell repeats the work, because forking from here would delay the reading of the echoes. */
const REPEAT = 'pause=$1; shift; until [ -e "$0" ]; do "$@" >/dev/null || exit; sleep $pause; done';

export default {
  figures: { p99: 'Key to echo beside two test suites and broadcasts, p99, ms' },
  note: 'Beside suites: crew runs them as gates, and sends a message to 16 members twice a second. The peers have only the suites beside them.',
  async run(session) {
    const { command } = session.driver;
    if (command) {
      const repository = await taskRepository(session, { tasks: 100, verify: SUITE });
      for (const number of GATES) await repository.start(number);
    }
    await session.open([echoPane('echo'), ...LISTENERS]);
    const repeat = (pause, words) =>
      session.sandbox.run(['/bin/sh', '-c', REPEAT, session.sandbox.path('typed'), pause, ...words]);
    const loads = GATES.map((number) => repeat('0', command?.('gate', String(number)) ?? ['/bin/sh', '-c', SUITE]));
    if (command) loads.push(repeat('0.5', command('message', LISTENERS.map(({ name }) => name).join(','), 'hi')));
    const typing = timeEchoes(session.terminal).finally(() => session.sandbox.write('typed', ''));
    const [{ p99 }] = await Promise.all([typing, ...loads]);
    return { p99 };
  },
};
