import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

test("what a killed server left half copied goes with the next attachment, and a live one's stays", async () => {
  const box = new Sandbox();
  await box.agent('ada');
  const [stale, live] = [box.lock.pid, process.pid].map((pid) => `.draft-${pid}-0123456789ab`);
  const [board] = [stale, live].map((name) => dirname(box.write(`.crew/mail-board/${name}`, 'half')));
  await box.killCrew();
  await box.send('ada', 'See this', '--file', box.write('report.md', 'whole'));
  expect(readdirSync(board).sort()).toEqual([live, 'report.md']);
});
