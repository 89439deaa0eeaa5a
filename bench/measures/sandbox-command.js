import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from '../harness/statistics.js';
import { until } from '../harness/until.js';
import { taskRepository } from '../loads/tasks.js';
import { timeToExit } from '../probes/commands.js';

const COUNT = 20;
const COMMANDS = { time: ':', commit: 'echo $RANDOM >>src/1.js; git commit --quiet --all --message=Change' };

export default {
  figures: { time: 'An empty command in the sandbox, ms', commit: 'An edit and a commit in the sandbox, ms' },
  crewOnly: true,
  against: 'outside it',
  async run(session) {
    const verify = 'mkfifo held; touch up; read -r _ <held';
    const dir = await (await taskRepository(session, { tasks: 20, verify })).start(1);
    // A gate that waits has the same sandbox as a member, and needs no client. It fails in the end, for the new commits.
    const gate = session.driver.run('gate', '1').catch(() => {});
    await until('the gate', () => existsSync(join(dir, 'up')));
    const boxes = join(session.sandbox.cwd, '.git/crew/sandboxes');
    const run = join(boxes, readdirSync(boxes)[0], 'run');
    const time = (...words) => timeToExit(session, ['env', '-C', dir, ...words]);
    const figures = {};
    for (const [key, line] of Object.entries(COMMANDS)) {
      const [inside, outside] = [[], []];
      for (let index = 0; index < COUNT; index++) {
        outside.push(await time('bash', '-c', line));
        // This takes the commit that was made outside into the sandbox, which is no cost of the next command's.
        await time(run, 'true');
        // As a client's wrapper does it.
        inside.push(await time('/bin/sh', '-c', 'exec "$0" bash -c "$1"', run, line));
      }
      Object.assign(figures, { [key]: median(inside), [`${key}Baseline`]: median(outside) });
    }
    writeFileSync(join(dir, 'held'), '\n');
    await gate;
    return figures;
  },
};
