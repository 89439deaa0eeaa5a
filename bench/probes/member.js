import { readFileSync } from 'node:fs';
import { listenerPane } from '../loads/panes.js';

/** Summons a member named ada, and runs the session's commands with its identity for as long as `use` lasts. */
export async function asMember(session, use) {
  await session.start([listenerPane('ada')]);
  await session.ready();
  const [{ pid }] = JSON.parse(await session.driver.run('list', '--json'));
  const variables = [...readFileSync(`/proc/${pid}/environ`, 'utf8').matchAll(/(?<=^|\0)(CREW_\w+)=([^\0]*)/g)];
  const { env } = session.sandbox;
  for (const [, name, value] of variables) env[name] = value;
  try {
    return await use();
  } finally {
    for (const [, name] of variables) delete env[name];
  }
}
