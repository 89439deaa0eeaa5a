import { expect, test } from 'vitest';
import { installCopy } from '../support/install.js';
import { Piped } from '../support/piped.js';
import { until } from '../support/staffed.js';

const DAY = 86_400_000;

test('a clock that jumps neither halts a stage nor puts off a reminder', async () => {
  const box = new Piped({ 'planner-r1': [until('go')] }, { nudgeSeconds: 1 });
  const offset = box.write('../offset', '0');
  const read = `Number(require('node:fs').readFileSync('${offset}','utf8'))`;
  installCopy(box, { 'server.cjs': `{const{now}=Date;Date.now=()=>now()+${read}}` });
  await box.crew('do', 'add it');
  await expect.poll(() => box.prompts('planner-r1')).toHaveLength(1);

  box.write('../offset', String(DAY));
  // Any change to the members makes the engine look at its stages.
  await box.crew('summon', 'other', '--', 'cat');
  box.write('../go', '');
  await box.crew('wait', 'planner-r1');
  expect(await box.json('runs')).toMatchObject([{ status: 'running' }]);

  box.write('../offset', String(-DAY));
  await expect.poll(() => box.prompts('planner-r1')[1]).toContain('still waits');
});
