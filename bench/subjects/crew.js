import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parentOf } from '../harness/processes.js';
import { furnish } from '../loads/workplace.js';
import { versionOf } from './installed.js';

const BUILT = fileURLToPath(new URL('../../dist/crew.cjs', import.meta.url));

/** crew runs with its default settings, sidebar included. */
export async function findCrew() {
  const crew = [resolve(process.env.CREW_BIN ?? BUILT)];
  return {
    name: 'crew',
    kind: 'crew',
    version: await versionOf([...crew, '--version']),
    drive: (sandbox) => drive(crew, sandbox),
  };
}

function drive(crew, sandbox) {
  const command = (...args) => [...crew, ...args];
  const run = (...args) => sandbox.run(command(...args));
  const hostPid = async () => parentOf(JSON.parse(await run('list', '--json'))[0].pid);
  return {
    command,
    run,
    async start(panes, session) {
      await furnish(session);
      for (const pane of panes) await run('summon', pane.name, '--', ...pane.command);
      await run('watchdog', 'on');
    },
    viewer: command('dashboard'),
    nextKey: '\x1b[23~',
    hostPid,
    // The server has started the terminal host, and so is the root of all of crew's processes.
    serverPid: async () => parentOf(await hostPid()),
    screen: (name) => run('screen', name),
    history: (name) => run('screen', name, '--all'),
    stop: () => run('stop'),
  };
}
