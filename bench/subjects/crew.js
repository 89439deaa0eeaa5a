import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parentOf } from '../harness/processes.js';
import { scratchPath } from '../harness/scratch.js';
import { furnish } from '../loads/workplace.js';
import { versionOf } from './installed.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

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
    async start(panes, session) {
      await furnish(session);
      for (const pane of panes) await run('summon', pane.name, '--', ...pane.command);
      await run('watchdog', 'on');
    },
    viewer: command('dashboard'),
    nextKey: '\x1b[23~',
    serverPid: async () => parentOf(JSON.parse(await run('list', '--json'))[0].pid),
    screen: (name) => run('screen', name),
    history: (name) => run('screen', name, '--all'),
    stop: () => run('stop'),
  };
}

let installed;

/** The package as people get it, or else the file that CREW_BIN names. */
function crewCommand() {
  if (process.env.CREW_BIN) return [resolve(process.env.CREW_BIN)];
  installed ??= install();
  return [installed];
}

function install() {
  const prefix = scratchPath('package');
  mkdirSync(prefix);
  const npm = (...args) => execFileSync('npm', [...args, '--silent'], { cwd: ROOT, encoding: 'utf8' }).trim();
  const tarball = npm('pack', '--pack-destination', prefix);
  npm('install', '--global', '--prefix', prefix, '--no-audit', join(prefix, tarball));
  return join(prefix, 'bin/crew');
}
