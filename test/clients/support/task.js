import { join } from 'node:path';
import { expect } from 'vitest';
import { ClientSandbox } from './client-sandbox.js';

export const VERIFY = 'node check.js';
const PATIENCE = { timeout: 180_000, interval: 750 };

/** A repository whose check looks for one file. */
export function repository(config) {
  const sandbox = new ClientSandbox();
  sandbox.write('../home/.gitconfig', '[user]\nname = Test\nemail = test@example.invalid\n');
  sandbox.write(
    '.claude/crew.config.json',
    JSON.stringify({ project: 'atlas', verify: VERIFY, gateFailures: 1, ...config }),
  );
  sandbox.write('check.js', "require('fs').accessSync('made.txt'); console.log('1 check passed');\n");
  sandbox.git('add', '.');
  sandbox.git('commit', '--quiet', '--message=First');
  return sandbox;
}

/** An approved task that may make that file. */
export async function approvedTask(config) {
  const sandbox = repository(config);
  const { id } = await sandbox.json(
    'spec',
    'Make a file',
    '--files',
    'made.txt',
    '--body',
    '## Goal\n\nmade.txt exists.',
  );
  await sandbox.crew('approve', id, '--yes');
  const status = async () => (await sandbox.json('board'))[0].status;
  return { sandbox, id, status, dir: join(sandbox.base, `atlas-${id}`) };
}

export async function reaches(wanted, { sandbox, status }) {
  await expect
    .poll(status, PATIENCE)
    .toBeOneOf([wanted, 'blocked'])
    .then(async () => wanted === 'blocked' || expect(await status()).toBe(wanted))
    .catch(async (error) => {
      const screens = await Promise.all((await sandbox.json('list')).map(({ name }) => sandbox.crew('screen', name)));
      throw new Error(
        `${error.message}\n${await sandbox.crew('status')}${await sandbox.crew('board')}${screens.join('\n')}`,
      );
    });
}

/** The events of members that stopped to ask. */
export const dialogs = async (sandbox) =>
  (await sandbox.crew('events', '-n', '1000'))
    .split('\n')
    .filter((line) => line.includes('"type":"state"') && line.includes('"state":"blocked"'));
