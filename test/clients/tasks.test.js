import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { claude } from './setups/claude.js';
import { codex } from './setups/codex.js';
import { CLIENTS } from './setups/index.js';
import { approvedTask, dialogs, reaches, VERIFY } from './support/task.js';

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
    await sandbox.crew('run', id, '--client', builds.name, '--review-client', reviews.name);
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
    const { model } = await sandbox.install(client);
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
