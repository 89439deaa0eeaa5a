import { expect, test } from 'vitest';
import { claude } from './setups/claude.js';
import { CLIENTS } from './setups/index.js';
import { summon } from './support/client-sandbox.js';
import { approvedTask, reaches } from './support/task.js';

/** How each client's model leaves a server running. `pytest` is a command that runs unasked. */
const SERVES = {
  claude: ['Bash', { command: 'pytest', run_in_background: true }],
  codex: ['exec', `text(await tools.exec_command({ cmd: 'pytest', tty: true, yield_time_ms: 250 }))`],
  gemini: ['run_shell_command', { command: 'pytest', is_background: true }],
  opencode: ['bash', { command: 'pytest --detach' }],
  pi: ['bash', { command: 'pytest --detach' }],
};
const SERVER = `#!/bin/sh
if [ "$1" ]; then "$0" >/dev/null 2>&1 & exit; fi
while echo serving; do sleep 0.2; done
`;

test.each(CLIENTS)('$title leaves a server running, and still gets to review and takes mail', async (client) => {
  const task = await approvedTask();
  const { sandbox, id, dir } = task;
  const worker = await sandbox.install(client, { name: `task-${id}` });
  const { tools } = client;
  sandbox.write('../bin/pytest', SERVER, { mode: 0o755 });
  worker.model.willCall(SERVES[client.name], tools.write(`${dir}/made.txt`), tools.crew('done', {}));
  await sandbox.crew('run', id, '--client', client.name, '--review-client', 'person');
  await reaches('review', task);

  expect(await sandbox.run(['sleep', worker.name])).toMatchObject({ stderr: expect.stringContaining('would end') });
  await worker.got(await worker.tell('Are you there?'));
});

test('a brief that a stopped client shows late is submitted once, also by the next server', async () => {
  const ada = await summon(claude);
  const { sandbox } = ada;
  await ada.got(await ada.tell('Hello.'));
  const { pid } = await sandbox.member('ada');
  process.kill(pid, 'SIGSTOP');
  const brief = await sandbox.send('ada', Array.from({ length: 350 }, (_, line) => `line ${line}`).join('\n'));
  const next = await sandbox.send('ada', 'A reminder.');
  await expect.poll(() => sandbox.message(next.id)).toMatchObject({ reason: 'unsent' });
  await sandbox.killServer();
  process.kill(pid, 'SIGCONT');
  await ada.got(brief, next);
  expect(await sandbox.json('status')).toMatchObject({ needs: [] });
});
