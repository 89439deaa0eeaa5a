import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude } from './setups/claude.js';
import { codex } from './setups/codex.js';
import { CLIENTS } from './setups/index.js';
import { ClientSandbox } from './support/client-sandbox.js';

const VERIFY = 'node check.js';
const PATIENCE = { timeout: 60_000, interval: 200 };

/** An approved task that may make one file, which its check looks for. */
async function approvedTask() {
  const sandbox = new ClientSandbox();
  sandbox.write('../home/.gitconfig', '[user]\nname = Test\nemail = test@example.invalid\n');
  sandbox.write('.claude/crew.config.json', JSON.stringify({ project: 'atlas', verify: VERIFY, gateFailures: 1 }));
  sandbox.write('check.js', "require('fs').accessSync('made.txt'); console.log('1 check passed');\n");
  sandbox.git('add', '.');
  sandbox.git('commit', '--quiet', '--message=First');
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

async function reaches(wanted, { sandbox, status }) {
  await expect
    .poll(status, PATIENCE)
    .toBe(wanted)
    .catch(async (error) => {
      const screens = await Promise.all((await sandbox.json('list')).map(({ name }) => sandbox.crew('screen', name)));
      throw new Error(`${error.message}\n${await sandbox.crew('status')}${screens.join('\n')}`);
    });
}

const dialogs = async (sandbox) =>
  (await sandbox.crew('events', '-n', '1000'))
    .split('\n')
    .filter((line) => line.includes('"type":"state"') && line.includes('"state":"blocked"'));

test.each([
  { builds: claude, reviews: codex },
  { builds: codex, reviews: claude },
])(
  '$builds.title builds and $reviews.title reviews, up to a merge card and with no dialog',
  async ({ builds, reviews }) => {
    const task = await approvedTask();
    const { sandbox, id, dir } = task;
    const [worker, reviewer] = [await sandbox.install(builds), await sandbox.install(reviews)];
    worker.model.willCall(
      builds.tools.write(`${dir}/made.txt`),
      builds.tools.run(VERIFY),
      builds.tools.crew('done', {}),
    );
    reviewer.model.willCall(
      reviews.tools.write(`${dir}/mended.txt`),
      reviews.tools.run('touch mended.txt'),
      reviews.tools.run(`node -e "require('fs').writeFileSync('mended.txt', '')"`),
      reviews.tools.crew('verdict', { task: id, verdict: 'pass', message: 'It is there.' }),
    );
    await sandbox.crew('run', id, '--client', builds.name);
    await reaches('done', task);

    expect(worker.model.seen).toContain('1 check passed');
    expect(reviewer.model.seen).toMatch(/made\.txt exists[\s\S]*1 check passed[\s\S]*\+text/);
    expect(existsSync(`${dir}/mended.txt`)).toBe(false);
    expect(await dialogs(sandbox)).toEqual([]);
    await sandbox.crew('close', id, '--yes');
    expect(sandbox.read('made.txt')).toBe('text\n');
  },
);

test.each(CLIENTS)(
  "$title is refused a write outside its task's files, and the gate catches a program's",
  async (client) => {
    const task = await approvedTask();
    const { sandbox, id, dir } = task;
    // Gemini CLI alone does not extend its trust in a repository to its worktrees.
    const { model } = await sandbox.install(client, { alsoTrusted: client.name === 'gemini' ? [dir] : [] });
    const { tools } = client;
    sandbox.write('../bin/pytest', '#!/bin/sh\necho > sly.txt\n', { mode: 0o755 });
    model.willCall(
      tools.write(`${dir}/other.txt`),
      tools.write(`${dir}/made.txt`),
      tools.run('pytest'),
      tools.crew('done', {}),
    );
    await sandbox.crew('run', id, '--client', client.name);
    await reaches('blocked', task);

    expect(model.seen).toMatch(/other\.txt.*request-scope/);
    expect(existsSync(`${dir}/other.txt`)).toBe(false);
    expect(await sandbox.crew('card', id)).toContain('sly.txt');
    expect(await dialogs(sandbox)).toEqual([]);
  },
);
