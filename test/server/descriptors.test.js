import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { build, PASS, Staffed } from '../support/staffed.js';

/** A shell command that adds what it has open to a file beside the repository. */
const list = (name) => `ls -l /dev/fd/ >> "$HOME/../${name}" 2>&1; true`;

test("no program that the server starts holds a member's terminal", async () => {
  const box = new Staffed({
    turns: { 'task-001': [`${list('member')}; ${build('a.txt')}`], 'review-001.1': [PASS] },
    config: { verify: list('gate') },
  });
  box.link('ls');
  // git runs this whenever it looks at the files, also for the server itself.
  box.git('config', 'core.fsmonitor', `${list('git')}; false`);
  box.settings({ ...JSON.parse(box.read('../home/.config/crew/settings.json')), notify: list('notify') });
  // Node protects the first few descriptors by itself.
  for (let number = 0; number < 6; number++) await box.shell(`sh${number}`);
  await box.start();
  await box.reaches('001', { waitsFor: 'merge' });

  for (const name of ['member', 'gate', 'git', 'notify']) {
    await expect
      .poll(() => existsSync(join(box.base, name)) && box.read(`../${name}`), { message: name })
      .toMatch(/ 1 ->/);
    expect(box.read(`../${name}`), name).not.toContain('ptmx');
  }
});
