import { chmodSync, chownSync, lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { requireRoot } from '../support/programs.js';
import { TaskSandbox } from '../support/tasks.js';

const NOBODY = { uid: 65_534, gid: 65_534 };

beforeEach(requireRoot);

/** The files and sockets below a folder that its modes let others reach. */
function openToOthers(dir) {
  if (!(lstatSync(dir).mode & 0o077)) return [];
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? openToOthers(join(dir, entry.name)) : join(dir, entry.name),
  );
}

test("under umask 000, none of crew's files is open to another user", async () => {
  const box = new TaskSandbox({}, { '.crew/kb/note.md': 'A clone brings the folder with its usual mode.' });
  delete box.env.XDG_CACHE_HOME;
  box.link('tmux');
  chmodSync(box.base, 0o755);
  const before = openToOthers(box.base);
  const umask = process.umask(0);
  onTestFinished(() => process.umask(umask));
  await box.crew('init', '--only', 'hooks');
  await box.crew('summon', 'sh', '--client', 'shell', '--backend', 'tmux');
  await box.agent('ada');
  await box.crew('message', 'ada', 'See this', '--file', 'README.md');
  await box.crew('approve', (await box.draft()).id, '--yes');
  await box.crew('list');

  const isPersons = (path) => before.includes(path) || /\/(ada\.log|\.claude\/tasks\/.+)$/.test(path);
  // Whoever shares the repository has to run these, and nobody else may change them.
  const hooks = ['commit-msg', 'pre-commit'].map((name) => join(box.repo, '.git/hooks', name));
  expect(openToOthers(box.base).filter((path) => !isPersons(path))).toEqual(hooks);
  expect(hooks.map((path) => lstatSync(path).mode & 0o022)).toEqual([0, 0]);
  const paths = [
    box.lock.socket,
    `${box.stateDir}/server.log`,
    `${box.repo}/.crew/mail-board`,
    `${box.repo}/README.md`,
  ];
  const script = 'for path; do test -e "$path" && echo "$path"; done';
  expect((await execa('/bin/sh', ['-c', script, 'sh', ...paths], { ...NOBODY, cwd: '/' })).stdout).toBe(paths.at(-1));
});

describe('what another user has planted', () => {
  const plant = (dir) => {
    mkdirSync(dir, { recursive: true });
    chownSync(dir, NOBODY.uid, NOBODY.gid);
  };

  test('is refused: a folder of crew, or a repository above ours', async () => {
    const box = new TaskSandbox();
    const folders = ['atlas/.git/crew', 'atlas/.crew', 'home/.config/crew', 'home/.local/state/crew', 'atlas/.git'];
    for (const dir of folders.map((path) => join(box.base, path))) {
      plant(dir);
      expect(await box.refused(['init', '--only', 'plans'])).toContain('belongs to another user');
      chownSync(dir, 0, 0);
    }
    plant(join(box.repo, '.git'));
    box.git('config', '--global', 'safe.directory', box.repo);
    await box.crew('board');
  });

  test("is told nothing: a socket where the last server's was", async () => {
    const box = new TaskSandbox();
    await box.shell();
    const socket = join(box.base, 'planted', 'sock');
    await box.killCrew();
    box.write('.git/crew/server.1.lock', JSON.stringify({ ...box.lock, socket }));
    plant(dirname(socket));
    let connections = 0;
    const listener = createServer((peer) => peer.destroy(void connections++)).listen(socket);
    onTestFinished(() => listener.close());
    await box.shell('next');
    expect(connections).toBe(0);
  });

  test('is not used: a folder for compiled code', async () => {
    const box = new TaskSandbox();
    delete box.env.XDG_CACHE_HOME;
    const cache = join(box.home, '.cache/crew');
    plant(cache);
    await box.crew('list');
    expect(readdirSync(cache)).toEqual([]);
  });
});
