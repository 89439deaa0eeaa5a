import { times } from '../loads/panes.js';

const MEMBERS = 100;
const TEXT = 'The index is built and its tests pass; the ranking can begin. '.repeat(3);

export const JOURNAL_NOTE =
  'The messages are all still queued, which is the worst case: finished ones move to archives.';

/** Sends so many messages to members that are stopped, and leaves no server running. */
export async function queueMessages({ driver }, count) {
  const names = times(MEMBERS, (index) => `m${index}`);
  for (const name of names) await driver.run('summon', name, '--', 'true');
  await driver.stop();
  await driver.run('summon', 'keeper', '--', 'sleep', '3600');
  for (let sent = 0; sent < count; sent += MEMBERS) await driver.run('message', names.join(), TEXT);
  await driver.run('release', 'keeper');
  await driver.stop();
}
