import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

const mission = (text) => ({
  title: 'Platform release',
  status: 'on track',
  status_at: new Date(Date.now() - 12 * 60_000).toISOString(),
  lanes: [
    {
      text: 'CLI',
      tasks: [
        { text: 'Implement', done: true },
        { text, active: true, owner: 'flint', artifact: 'manual/cli.md' },
      ],
    },
    { text: 'Dashboard', tasks: [{ text: 'Folded away' }] },
  ],
});

test('the overlay follows the file, and leaves no trace on the pane', async () => {
  const box = new Sandbox();
  await box.program('wide', "for (let y = 0; y < 12; y++) console.log(' '.repeat(y % 2) + '日本語'.repeat(14))");
  const terminal = box.open();
  await terminal.shows(/(日本語[^\n]*\n[^\n]*){12}/);
  await terminal.shows(/unknown[\s\S]*F12 menu/);
  const before = terminal.text;
  terminal.press('F12', 'c');
  await terminal.shows('No mission yet');
  await box.crew('mission', 'set', JSON.stringify(mission('Review help')));
  await terminal.shows(
    /✓ Implement.*\n.*▸ Review help +flint.*\n.*↳ manual\/cli.md.*\n.*Dashboard.*\n.*Status 12m: on track/,
  );
  expect(terminal.text).not.toContain('Folded away');
  for (let y = 3; y < 9; y++) expect([75, 119].map((x) => terminal.cell(x, y).getChars())).toEqual(['│', '│']);

  rmSync(join(box.repo, '.crew'), { recursive: true });
  await terminal.shows('No mission yet');
  await box.crew('mission', 'set', JSON.stringify(mission('Second thoughts')));
  await terminal.shows('Second thoughts');
  await box.crew('mission', 'set', '{}');
  terminal.press('F12', 'c');
  await expect.poll(() => terminal.text).toBe(before);
});

test('an invalid record is shown, and the lead is told once for each fault, even if it joins later', async () => {
  const box = new Sandbox();
  const path = box.write('.crew/mission.json', '{"title":""}');
  const terminal = box.open();
  await terminal.shows('✗ mission');
  const lead = await box.agent('lead');
  await expect.poll(lead.prompts).toEqual([expect.stringContaining(`${path} is invalid: title must be text`)]);
  await box.crew('wait', 'lead');

  box.write('.crew/mission.json', '{"title":"" }');
  terminal.press('F12', 'c');
  await terminal.shows('Invalid mission record');
  box.write('.crew/mission.json', '{"title":"T"}');
  await expect.poll(lead.prompts).toEqual([expect.any(String), expect.stringContaining('started is missing')]);
  rmSync(path);
  await terminal.shows('No mission yet');
  box.write('.crew/mission.json', '{"title":"T"}');
  await expect.poll(lead.prompts).toHaveLength(3);
});
