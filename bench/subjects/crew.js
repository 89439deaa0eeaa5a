import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parentOf } from '../harness/processes.js';
import { onPath, versionOf } from './installed.js';

/** crew runs with its default settings, sidebar included. */
export async function findCrew() {
  const crew = crewCommand();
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
  return {
    command,
    run,
    async start(panes) {
      for (const pane of panes) await run('summon', pane.name, '--', ...pane.command);
    },
    viewer: command('dashboard'),
    serverPid: async () => parentOf(JSON.parse(await run('list', '--json'))[0].pid),
    screen: (name) => run('screen', name),
    history: (name) => run('screen', name, '--all'),
    stop: () => run('stop'),
  };
}

// The sandbox has another folder and PATH, so the words of CREW_BIN are resolved here.
function crewCommand() {
  const given = process.env.CREW_BIN?.trim();
  if (!given) return [process.execPath, fileURLToPath(new URL('../../dist/crew.cjs', import.meta.url))];
  const isPath = (word) => word.includes('/') && existsSync(word);
  const [file, ...args] = isPath(given) ? [given] : given.split(/\s+/);
  return [
    isPath(file) ? resolve(file) : (onPath(file)[0] ?? file),
    ...args.map((word) => (existsSync(word) ? resolve(word) : word)),
  ];
}
