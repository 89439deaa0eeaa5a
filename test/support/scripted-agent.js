// A stand-in for a task's worker or reviewer. It logs each prompt, and answers it by running its next shell command.
// The folder that it is given holds turns.json, which lists the commands by member name.

import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { prompts } from '../../src/setup/demo/prompts.js';

const [dir, ...flags] = process.argv.slice(2);
const name = process.env.CREW_AGENT;
const log = join(dir, `${name}.log`);

for await (const typed of prompts(`ready ${flags.join(' ')}`)) {
  appendFileSync(log, `${JSON.stringify(typed)}\n`);
  // Counted from the log, so that it goes on where it was after a restart.
  const turn = readFileSync(log, 'utf8').trimEnd().split('\n').length - 1;
  const command = JSON.parse(readFileSync(join(dir, 'turns.json'), 'utf8'))[name]?.[turn];
  if (command) spawnSync('sh', ['-c', command], { stdio: ['ignore', 'inherit', 'inherit'] });
}
