import { expect, test } from 'vitest';
import { CLIENTS } from './setups/index.js';
import { approvedTask, dialogs, reaches, repository } from './support/task.js';

test.each(CLIENTS)('$title is refused a file, is granted it and writes it, all in one turn', async (client) => {
  const task = await approvedTask();
  const { sandbox, id, dir } = task;
  const { model } = await sandbox.install(client);
  const { tools } = client;
  model.willCall(
    tools.write(`${dir}/other.txt`),
    tools.crew('request-scope', { path: [`${dir}/other.txt`], why: 'It goes with made.txt' }),
    tools.write(`${dir}/other.txt`),
    tools.write(`${dir}/made.txt`),
    tools.crew('done', {}),
  );
  await sandbox.crew('run', id, '--client', client.name, '--review-client', 'person');
  await reaches('review', task);

  expect(model.seen).toMatch(/other\.txt is outside.*request-scope[\s\S]*Granted: other\.txt/);
  expect(await sandbox.json('card', id)).toMatchObject({
    changed: ['made.txt', 'other.txt'],
    grants: [{ paths: ['other.txt'], why: 'It goes with made.txt' }],
    touchCount: 1,
  });
});

test.each(CLIENTS)('$title leads with its tools, unasked, and hears of a task that is stuck', async (client) => {
  const sandbox = repository({ prepare: 'exit 1' });
  const { model } = await sandbox.install(client);
  const { tools } = client;
  const spec = (file) => tools.crew('spec', { title: `Add ${file}`, files: [file], body: `${file} exists.` });
  await sandbox.crew('start', '--client', client.name);
  model.willCall(tools.crew('board', {}), tools.crew('spec-template', {}), spec('a.txt'), spec('b.txt'));
  await sandbox.send('lead', 'Split this into two tasks and get them done.');
  await expect.poll(() => model.seen, { timeout: 60_000 }).toContain('crew approve 001 002 --run');

  await sandbox.refused(['approve', '1', '2', '--yes', '--run', '--client', client.name]);
  for (const id of ['001', '002'])
    await expect.poll(() => model.seen, { timeout: 60_000 }).toMatch(new RegExp(`Task ${id}, .* is stuck`));
  expect(await dialogs(sandbox)).toEqual([]);
});
