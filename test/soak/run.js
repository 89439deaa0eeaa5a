// Keeps a crew busy for a long time, and fails if it leaks, loses anything or leaves anything running. Linux only.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { reap } from '../../bench/harness/processes.js';
import { createSandbox } from '../../bench/harness/sandbox.js';
import { removeScratch } from '../../bench/harness/scratch.js';
import { createRandom } from '../../bench/loads/random.js';
import { findCrew } from '../../bench/subjects/crew.js';
import { watchLevels } from './levels.js';
import { sendMail } from './mail.js';
import { mergeTasks } from './tasks.js';
import { visit } from './viewers.js';

const option = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({ options: { seconds: option('1800'), members: option('32'), seed: option('1') } });
const [seconds, members, seed] = ['seconds', 'members', 'seed'].map((name) => {
  assert.match(values[name], /^[1-9]\d*$/, `--${name} takes a whole number of at least 1.`);
  return Number(values[name]);
});

const box = createSandbox();
const crew = (await findCrew()).drive(box);
const git = (...args) => box.run(['git', '-c', 'user.name=Soak', '-c', 'user.email=soak@example.invalid', ...args]);
const names = Array.from({ length: members }, (_, index) => `m${index + 1}`);
let endsAt = Number.POSITIVE_INFINITY;
const end = () => (endsAt = 0);
process.once('SIGINT', end);

try {
  await createProject();
  for (const name of names) await crew.run('summon', name, '--client', 'scripted');
  endsAt = Math.min(endsAt, performance.now() + seconds * 1000);
  const soak = {
    crew,
    box,
    git,
    names,
    seconds,
    pids: [await crew.serverPid(), await crew.hostPid()],
    isOver: () => performance.now() > endsAt,
  };
  const loads = [sendMail, mergeTasks, watchLevels, (it) => visit(it, {}), (it) => visit(it, { CREW_RELAY: '1' })];
  await Promise.all(loads.map((load, index) => report(load({ ...soak, random: createRandom(seed * 10 + index) }))));
} finally {
  await report(stop());
  if (process.exitCode) console.log(`Its files are kept in ${box.path('')}.`);
  else removeScratch();
}

async function report(outcome) {
  try {
    console.log(`ok      ${await outcome}`);
  } catch (error) {
    console.log(`FAILED  ${error.message}`);
    process.exitCode = 1;
    end();
  }
}

async function createProject() {
  const [chatter, agent] = ['chatter.js', '../support/scripted-agent.js'].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  const scripted = {
    command: `node --import '${chatter}' '${agent}' ${box.path('agents')}`,
    permissions: { 'read-only': '--read-only' },
  };
  for (const dir of ['agents', 'config/crew', 'work/.claude']) mkdirSync(box.path(dir));
  box.write('agents/turns.json', '{}');
  box.write(
    'config/crew/settings.json',
    JSON.stringify({ forcedClient: 'scripted', reviewClient: 'scripted', clients: { scripted } }),
  );
  box.write('work/.claude/crew.config.json', JSON.stringify({ project: 'soak', verify: '! grep bad *.txt' }));
  await git('init', '--quiet', '--initial-branch=main');
  await git('add', '--all');
  await git('commit', '--quiet', '--message', 'Begin');
}

async function stop() {
  await crew.stop();
  const left = readdirSync('/proc').filter(isOurs).map(Number);
  await reap(left);
  assert.deepEqual(left, [], `Processes ran on after crew stop: ${left.join(', ')}`);
  assert.equal(readFileSync(box.path('work/.git/crew/server.log'), 'utf8'), '');
  return 'nothing ran on after crew stop, and the server logged no fault';
}

/** Whatever crew starts has the sandbox's home, even when it has left its parent. */
function isOurs(pid) {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`HOME=${box.env.HOME}\0`);
  } catch {
    return false;
  }
}
