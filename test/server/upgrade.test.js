import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ask } from '../../src/project/ask-server.ts';
import { installCopy } from '../support/install.js';
import { CREW, Sandbox } from '../support/sandbox.js';

test('a server keeps to its own code when crew is replaced or removed, and replaces a view that dies', async () => {
  const box = new Sandbox();
  const trap = box.write('../trap', '');
  const diesOnce = `{const fs=process.getBuiltinModule('fs');if(fs.existsSync('${trap}')){fs.rmSync('${trap}');process.exit(1)}}`;
  const dist = installCopy(box, { 'view.mjs': diesOnce });
  const ada = await box.agent('ada');
  rmSync(dist, { recursive: true });
  cpSync(dirname(CREW), dist, { recursive: true });
  for (const name of ['view.mjs', 'stations.cjs']) writeFileSync(join(dist, name), 'throw new Error("too new")');
  const terminal = box.open();
  await terminal.shows(/ada +idle/);
  expect(existsSync(trap)).toBe(false);
  expect((await box.run(['station', 'join', 'nats://127.0.0.1:1'])).stderr).not.toContain('too new');

  rmSync(dist, { recursive: true });
  box.script = CREW;
  await box.send('ada', 'WORK');
  await terminal.shows('working');
  expect(ada.prompts()).toHaveLength(1);

  const project = { stateDir: box.stateDir, root: box.repo };
  for (const newer of [{ version: 2, env: [] }, { op: 'newer' }, { args: { newer: true } }])
    await expect(ask(project, { op: 'list', args: {}, ...newer })).rejects.toThrow(/crew restart/);
  expect(await ask(project, { version: 2, op: 'stop', args: {} })).toEqual({ result: { stopped: ['ada'] } });
});
