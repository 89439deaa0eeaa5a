import { expect, test } from 'vitest';
import { codex } from './setups/codex.js';
import { CLIENTS } from './setups/index.js';
import { ClientSandbox } from './support/client-sandbox.js';

// Codex leads, since it gives crew's tools the least: no shell that reaches crew, and little of its environment.
test('a lead summons a worker on every other client, assigns each a file, and gets the results', async () => {
  const sandbox = new ClientSandbox();
  const lead = await sandbox.install(codex, { name: 'lead' });
  const workers = [];
  for (const client of CLIENTS.filter((other) => other !== codex)) {
    const worker = await sandbox.install(client, { name: `on-${client.name}` });
    const { name } = worker;
    lead.model.willCall(
      codex.tools.crew('summon', { name, client: client.name }),
      codex.tools.crew('message', { target: name, message: `ASSIGN Write your file.\nFILES: ${name}.txt` }),
    );
    worker.model.willCall(
      client.tools.write(`${sandbox.repo}/${name}.txt`),
      client.tools.crew('message', { target: 'lead', message: `RESULT DONE ${name}.txt is written.` }),
    );
    workers.push(worker);
  }

  // Otherwise the person would be asked before the code goes to each other vendor.
  sandbox.settings({ clients: Object.fromEntries(CLIENTS.map(({ name }) => [name, {}])) });
  await sandbox.crew('start', '--client', codex.name);
  await lead.tell('Have everyone write a file.');
  for (const { name } of workers) {
    const result = `from ${name}] RESULT DONE ${name}.txt is written.`;
    await expect.poll(() => lead.model.timesSeen(result), { timeout: 60_000 }).toBe(1);
  }

  const mail = await sandbox.json('inbox');
  expect(mail).toHaveLength(1 + 2 * workers.length);
  for (const member of [lead, ...workers]) await member.got(...mail.filter(({ to }) => to === member.name));
  expect(await sandbox.json('owners')).toMatchObject(
    workers.map(({ name }) => ({ worker: name, files: [`${name}.txt`], state: 'done' })),
  );
  for (const { name } of workers) expect(sandbox.read(`${name}.txt`)).toBe('text\n');
  expect((await sandbox.json('status')).needs).toEqual([]);
});
