import { median } from '../harness/statistics.js';
import { times } from '../loads/panes.js';
import { timeToExit } from './commands.js';

const MEMBERS = 100;
const MESSAGES = 10_000;
const TEXT = 'The index is built and its tests pass; the ranking can begin. '.repeat(3);

export const JOURNAL_NOTE = `The ${MESSAGES.toLocaleString('en')} messages are all still queued, which is the worst case: finished ones move to archives.`;

/** Times `crew inbox` with an empty journal and then a full one. When `isCold`, that includes starting the server. */
export async function timeInbox(session, isCold) {
  const { driver } = session;
  const names = times(MEMBERS, (index) => `m${index}`);
  for (const name of names) await driver.run('summon', name, '--', 'true');
  await driver.stop();
  // This member keeps a server running, while the others are stopped and their mail waits.
  const keepAlive = () => driver.run('summon', 'keeper', '--', 'sleep', '3600');
  const measure = async () => {
    if (isCold) await driver.stop();
    const samples = [];
    for (let round = 0; round < 9; round++) {
      samples.push(await timeToExit(session, driver.command('inbox')));
      if (isCold) await driver.stop();
    }
    if (isCold) await keepAlive();
    return median(samples);
  };
  await keepAlive();
  const baseline = await measure();
  for (let sent = 0; sent < MESSAGES; sent += MEMBERS) await driver.run('message', names.join(), TEXT);
  return { time: await measure(), baseline };
}
