import { pssBytes } from '../harness/processes.js';
import { withSession } from '../harness/session.js';
import { median } from '../harness/statistics.js';
import { echoPane } from '../loads/panes.js';
import { findCrew } from '../subjects/crew.js';
import { timeToExit, timeToShow } from './commands.js';
import { look, timeView } from './views.js';

/**
 * A measure of one thing at a large size, against a tenth of it. `fill` makes that much and opens the dashboard;
 * `command` reads it all, and `key` opens its view.
 */
export function atTenTimes({ size, noun, fill, command, key }) {
  const things = `${size.toLocaleString('en')} ${noun}`;
  const take = async (session, count) => {
    await fill(session, count);
    await look();
    const view = await timeView(session, key);
    const runs = [];
    for (let left = 5; left > 0; left--) runs.push(await timeToExit(session, session.driver.command(...command)));
    // Any change makes the server describe the whole crew again.
    const change = await timeView(session, 'w');
    const memory = pssBytes(session.ownPids()) / 1e6;
    return { command: median(runs), view, change, memory, start: await timeRestart(session) };
  };
  return {
    figures: {
      command: `${things}: \`crew ${command.join(' ')}\`, ms`,
      view: `${things}: opening their view, ms`,
      change: `${things}: showing any other change, ms`,
      start: `${things}: starting the dashboard, ms`,
      memory: `${things}: memory, MB`,
    },
    crewOnly: true,
    against: 'a tenth as many',
    rounds: 1,
    run: (session) => besideATenth(session, size, take),
  };
}

/** The figures that `take` gives at this size, with those at a tenth of it as their baselines. */
export async function besideATenth(session, size, take) {
  const small = await withSession(await findCrew(), (other) => take(other, Math.round(size / 10)));
  const baselines = Object.entries(small).map(([name, value]) => [`${name}Baseline`, value]);
  return { ...(await take(session, size)), ...Object.fromEntries(baselines) };
}

async function timeRestart(session) {
  await session.stop();
  return timeToShow(session, session.driver.viewer, 'Crew', 'the first frame');
}

/** A `fill` for what the workplace holds. */
export const inWorkplace = (field) => (session, count) => {
  session.workplace[field] = count;
  return session.open([echoPane('echo')]);
};
