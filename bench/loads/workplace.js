import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { times } from './panes.js';
import { taskRepository } from './tasks.js';

/** Turns on all that needs no other server: a repository with tasks, a mission and `notify`. */
export async function furnish(session) {
  const { tasks = 20, missionItems = 20 } = session.workplace;
  const { sandbox, driver } = session;
  if (!existsSync(join(sandbox.cwd, '.git'))) await taskRepository(session, { tasks });
  sandbox.write('config/crew/settings.json', JSON.stringify({ notify: 'true' }));
  const item = (number) => ({ text: `Rank the results of query ${number}`, ...(number % 5 ? {} : { active: true }) });
  const lanes = times(missionItems / 10, (lane) => ({
    text: `Lane ${lane}`,
    tasks: times(9, (at) => item(9 * lane + at)),
  }));
  const mission = sandbox.write('mission.json', JSON.stringify({ title: 'Search', lanes }));
  await sandbox.run(['/bin/sh', '-c', '"$@" < "$0"', mission, ...driver.command('mission', 'set', '-')]);
}
