import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { installCopy } from '../support/install.js';
import { CREW, isRunning, Sandbox } from '../support/sandbox.js';

/** Gives the sandbox a copy of crew that calls itself version 0.0.1. */
function installOlder(box) {
  const dist = installCopy(box);
  for (const bundle of ['server.cjs', 'views.cjs'].map((name) => join(dist, name)))
    writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll(`"${version}"`, '"0.0.1"'));
}

test('restart moves the server and the host to another build, under a viewer and a working member', async () => {
  const box = new Sandbox();
  installOlder(box);
  const ada = await box.agent('ada');
  await box.crew('message', 'ada', 'WORK', '--wait');
  const waiting = await box.send('ada', 'afterwards');
  const terminal = box.open();
  await terminal.shows(/ada +working/);
  const [members, history, pids] = [await box.json('list'), await box.crew('screen', 'ada', '--all'), box.ownPids];

  box.script = CREW;
  expect(await box.json('restart')).toEqual({ version, members: ['ada'] });
  expect([box.lock.version, pids.filter(isRunning)]).toEqual([version, []]);
  expect([await box.json('list'), await box.crew('screen', 'ada', '--all')]).toEqual([members, history]);
  expect(readFileSync(join(box.stateDir, 'bin/crew'), 'utf8')).toContain(CREW);
  terminal.press('Esc', 'Enter');
  await expect.poll(() => ada.prompts().at(-1)).toContain(waiting.id);
  await terminal.shows(/ada +(idle|done)/);
});

test('restart keeps a host that is the installed one already, and so still learns exit codes', async () => {
  const box = new Sandbox();
  await box.shell();
  const [server, host] = box.ownPids;
  await box.crew('restart');
  expect([isRunning(server), box.hostPid]).toEqual([false, host]);
  await box.crew('keys', 'sh', 'exit 7', 'Enter');
  expect(await box.json('wait', 'sh', '--state', 'exited')).toMatchObject({ exitCode: 7 });
});

test('restart starts nothing where no crew runs, and is not for a member', async () => {
  const box = new Sandbox();
  expect(await box.run(['restart'])).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('No crew') });
  const { env } = await box.agent('ada');
  expect((await box.run(['restart'], { env })).stderr).toContain('Only the person');
});

test('a newer command offers the restart: a view before it opens, and others in a note', async () => {
  const box = new Sandbox();
  installOlder(box);
  const { pid } = await box.agent('ada');
  box.script = CREW;
  await box.open(['list']).shows(/still runs on crew 0\.0\.1[\s\S]*crew restart/);
  const terminal = box.open();
  await terminal.shows('Restart crew now?');
  terminal.pty.write('\r');
  await terminal.shows(/ada +idle/);
  expect([box.lock.version, (await box.member('ada')).pid]).toEqual([version, pid]);
});

test("the first release's server gets neither a restart nor a view, but the advice that works", async () => {
  const box = new Sandbox();
  await box.shell();
  writeFileSync(join(box.stateDir, 'server.1.lock'), JSON.stringify({ ...box.lock, version: undefined }));
  expect((await box.run(['restart'])).stderr).toMatch(/crew stop.*crew resume/);
  await box.open().shows('Run crew stop');
});
