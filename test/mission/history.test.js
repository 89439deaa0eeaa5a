import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

const set = (box, title) => box.crew('mission', 'set', JSON.stringify({ title, tasks: [{ text: 'One' }] }));
const history = async (box) => JSON.parse(await box.crew('mission', 'history', '--json')).map(({ title }) => title);

test('a mission that was deleted, replaced or cleaned away comes back byte for byte', async () => {
  const box = new Sandbox();
  const byHand = '\ufeff{"title": "By hand",\r\n "started": "2026-01-01T00:00:00Z", "tasks": []}';
  box.write('.crew/mission.json', byHand);
  const deleted = await box.run(['mission', 'set', '{}'], { env: { CREW_AGENT: 'ada' } });
  expect(deleted.stderr).toContain('crew mission restore 1');
  await box.crew('mission', 'restore');
  expect(box.read('.crew/mission.json')).toBe(byHand);

  await set(box, 'Second');
  const second = box.read('.crew/mission.json');
  box.git('clean', '-fdxq');
  await box.crew('mission', 'restore');
  expect(box.read('.crew/mission.json')).toBe(second);

  box.write('.crew/mission.json', '{"title": "Half');
  await box.crew('mission', 'restore', '1');
  expect(box.read('.crew/mission.json')).toBe(byHand);
  expect(await history(box)).toEqual(['By hand', null, 'Second', 'By hand']);
  expect((await box.run(['mission', 'restore', '9'])).stderr).toContain('has no version 9');
});

test('a running crew keeps what is written straight to the file', async () => {
  const box = new Sandbox();
  await box.shell();
  for (const title of ['First', 'Second']) {
    box.write('.crew/mission.json', JSON.stringify({ title, started: '2026-01-01T00:00:00Z', tasks: [] }));
    await expect.poll(() => history(box)).toContain(title);
  }
  await box.crew('mission', 'restore');
  expect(JSON.parse(await box.crew('mission')).title).toBe('First');
});

test('a mission that cannot be kept is not replaced', async () => {
  const box = new Sandbox();
  await set(box, 'Only');
  rmSync(join(box.stateDir, 'missions'), { recursive: true });
  box.write('.git/crew/missions', 'in the way');
  expect((await box.run(['mission', 'set', '{}'])).stderr).toContain('The mission was not changed');
  expect(JSON.parse(await box.crew('mission')).title).toBe('Only');
});

test('a record that is replaced is kept', async () => {
  const box = new Sandbox();
  const backupsIn = (dir) =>
    readdirSync(join(box.home, '.config/crew', dir))
      .filter((name) => name.endsWith('.bak'))
      .map((name) => box.read(`../home/.config/crew/${dir}/${name}`));
  for (const input of ['Mine.\n', 'Another.\n']) await box.run(['workflow', 'edit'], { input });
  expect(backupsIn('.')).toEqual(['Mine.\n']);
  for (const text of ['Mine.\n', 'Another.\n'])
    await box.crew('persona', 'import', box.write('../critic.md', text), '--force');
  expect(backupsIn('personas')).toEqual(['Mine.\n']);
});
