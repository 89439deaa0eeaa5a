// A stand-in for a task's worker or reviewer. It logs each prompt, and answers it by running its next shell command.
// The folder that it is given holds turns.json, which lists the commands by member name.
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const [dir, ...flags] = process.argv.slice(2);
const name = process.env.CREW_AGENT;
const log = join(dir, `${name}.log`);
const report = (state) => process.stdout.write(`\x1b]7501;state=${state}\x1b\\`);

process.stdin.setRawMode(true).setEncoding('utf8');
console.log(`\x1b[?2004hready ${flags.join(' ')}`);
report('idle');
let typed = '';
for await (const text of process.stdin) {
  typed += text;
  if (!typed.endsWith('\r')) continue;
  report('working');
  appendFileSync(log, `${JSON.stringify(typed)}\n`);
  typed = '';
  // Counted from the log, so that it goes on where it was after a restart.
  const turn = readFileSync(log, 'utf8').trimEnd().split('\n').length - 1;
  const command = JSON.parse(readFileSync(join(dir, 'turns.json'), 'utf8'))[name]?.[turn];
  if (command) spawnSync('sh', ['-c', command], { stdio: ['ignore', 'inherit', 'inherit'] });
  report('done');
}
