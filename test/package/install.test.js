import {
  accessSync,
  constants,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { TestTerminal } from '../support/terminal.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const TYPES = join(root, 'node_modules/@types');
const base = mkdtempSync(join(tmpdir(), 'crew-package-'));
const source = join(base, 'source');
// npm keeps the person's registry settings, but not those of the script that runs us. Compiling would fail.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_|^NODE_ENV$/.test(name))),
  CC: 'false',
  CXX: 'false',
};
const run = (cwd, file, ...args) => execa(file, args, { cwd, env, extendEnv: false });

/** A repository with the files as they are now, committed or not. */
beforeAll(async () => {
  const { stdout } = await run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const path of stdout.split('\0').filter((name) => name && existsSync(join(root, name))))
    cpSync(join(root, path), join(source, path));
  await run(source, 'git', 'init', '--quiet');
  await run(source, 'git', 'add', '.');
  await run(
    source,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.invalid',
    'commit',
    '--quiet',
    '-m',
    'Source',
  );
});
// Several installs take a while to remove.
afterAll(() => rmSync(base, { recursive: true, force: true }), 120_000);

async function freshClone(name) {
  await run(base, 'git', 'clone', '--quiet', source, name);
  return join(base, name);
}

async function useShell(terminal) {
  await terminal.shows('Welcome to crew');
  terminal.press('F1', 'Enter', 'echo $((6 * 7)) npm=$npm_lifecycle_event.; crew list\r');
  await terminal.shows(/42 npm=\.[\s\S]*1 +shell +shell/);
  terminal.press('F12', 'q');
  expect((await terminal.exited).exitCode).toBe(0);
}

/** Imports the library as a project that depends on the package would. */
async function useLibrary(prefix) {
  const cwd = join(prefix, 'lib');
  const source = "import { parseTaskFile, gate } from 'crewmux'; console.log(typeof parseTaskFile, typeof gate);";
  expect((await run(cwd, process.execPath, '--input-type=module', '--eval', source)).stdout).toBe('function function');
  // The types must stand without the libraries that are bundled into the package.
  writeFileSync(join(cwd, 'use.mts'), source);
  const options = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node', '--typeRoots', TYPES];
  expect((await run(cwd, join(root, 'node_modules/.bin/tsc'), ...options, 'use.mts')).stdout).toBe('');
}

async function installAndUse(name, spec, times) {
  const prefix = join(base, name);
  mkdirSync(prefix);
  for (let time = 0; time < times; time++) await run(base, 'npm', 'install', '--global', '--prefix', prefix, spec);
  // macOS starts every pane through this program.
  for (const arch of ['arm64', 'x64'])
    accessSync(
      join(prefix, `lib/node_modules/crewmux/node_modules/node-pty/prebuilds/darwin-${arch}/spawn-helper`),
      constants.X_OK,
    );
  const crew = join(prefix, 'bin', 'crew');
  const box = new Sandbox({ crew });
  symlinkSync(crew, join(box.bin, 'crew'));
  expect(await box.crew('--version')).toBe(`${JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version}\n`);
  expect((await box.json('doctor')).ok).toBe(true);
  for (const path of ['.claude-plugin/marketplace.json', 'plugin/.claude-plugin/plugin.json'])
    expect(existsSync(join(prefix, 'lib/node_modules/crewmux', path)), path).toBe(true);
  await useLibrary(prefix);
  await useShell(new TestTerminal(crew, [], { cwd: box.repo, env: box.env }));
}

test('a tarball from npm pack installs globally and works', async () => {
  const clone = await freshClone('packed');
  const { stdout } = await run(clone, 'npm', 'pack', '--silent');
  await installAndUse('from-tarball', join(clone, stdout.trim().split('\n').at(-1)), 1);
});

test('a git URL installs globally and works, over an earlier install too', async () => {
  await installAndUse('from-git', `git+file://${source}`, 2);
});

test('npm start on a fresh clone sets up and opens the dashboard', async () => {
  const clone = await freshClone('started');
  const box = new Sandbox();
  const { HOME, TMPDIR, SHELL } = box.env;
  const npmFiles = {
    npm_config_userconfig: join(env.HOME, '.npmrc'),
    npm_config_cache: (await run(base, 'npm', 'config', 'get', 'cache')).stdout,
  };
  // A client of the person who runs the tests may be on this PATH, so the shell is summoned by name.
  const terminal = new TestTerminal('npm', ['--prefix', clone, 'start'], {
    cwd: box.repo,
    env: { ...env, ...npmFiles, HOME, TMPDIR, SHELL },
  });
  await expect.poll(() => terminal.text, { timeout: 180_000 }).toContain('Welcome to crew');
  terminal.press('F12', '/summon mine --client shell', 'Enter');
  await terminal.shows('─ mine');
  terminal.press('echo npm=$npm_lifecycle_event.\r');
  await terminal.shows('npm=.');
});

test('the command carries neither Ink nor xterm', () => {
  const code = ['crew.cjs', 'main.cjs'].map((name) => readFileSync(join(root, 'dist', name), 'utf8')).join('');
  expect(code.match(/registerOscHandler|react\.element/g)).toBeNull();
});
