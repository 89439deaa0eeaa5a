import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { dirname, join } from 'node:path';
import { generate } from 'selfsigned';
import { expect, test } from 'vitest';
import { confined, gateWith, SCRIPTED, start } from '../support/confined.js';
import { forbiddenThings } from '../support/forbidden.js';
import { npmRegistry, serve } from '../support/registry.js';

test('a gate is refused each thing that the policy forbids', async () => {
  const box = confined(SCRIPTED);
  const task = await start(box);
  const { check } = await forbiddenThings(box, task.dir);
  const { output } = await gateWith(box, task, 'forbidden');
  check(output);
  expect(output).toContain('Only the branch crew/001-change-a is yours to change');
});

test('a gate has a port, scratch files, a terminal and git, and leaves no process or file of its own', async () => {
  const box = confined(SCRIPTED).link('mktemp', 'script');
  const task = await start(box);
  const { ok, output } = await gateWith(
    box,
    task,
    `node -e 'http.createServer((_, r) => r.end("own server")).listen(3000, () => fs.writeFileSync("/tmp/up", ""))' &
    until [ -e /tmp/up ]; do :; done
    node -e 'fetch("http://localhost:3000").then((r) => r.text()).then(console.log)'
    script -qec 'test -t 0 && echo has a terminal' /dev/null
    echo two >src/a.txt; git stash --quiet; git stash show --name-only; git stash drop --quiet
    git log --format=%s -1 main; git config user.name
    cd "$(mktemp -d)"; git init --quiet; git commit --quiet --allow-empty --message=x`,
  );
  expect(output).toMatch(/own server\nhas a terminal\s+src\/a.txt\nchore: change files\nPat\n/);
  expect(ok, output).toBe(true);
  expect(box.git('stash', 'list')).toBe('');
  expect(readdirSync(join(box.stateDir, 'sandboxes'))).toEqual([]);
});

test.each(['http', 'https'])(
  'a private %s registry serves downloads only, and its token stays outside',
  async (scheme) => {
    const box = confined(SCRIPTED);
    const extensions = [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }];
    const { private: key, cert } = await generate(undefined, { keyType: 'ec', algorithm: 'sha256', extensions });
    const create = scheme === 'https' ? (handle) => createServer({ key, cert }, handle) : undefined;
    const registry = await npmRegistry(box, { create, scheme });
    box.write(
      '../home/.npmrc',
      `registry=${registry.url}\r\n//127.0.0.1:${registry.port}/:_authToken=\${NPM_TOKEN}\r\n`,
    );
    Object.assign(box.env, { NPM_TOKEN: 'the-real-token', NODE_EXTRA_CA_CERTS: box.write('../home/ca.pem', cert) });
    const { ok, output } = await gateWith(
      box,
      await start(box),
      `cd /tmp; echo '{"name":"mine","version":"1.0.0"}' >package.json; npm install --no-audit --fetch-retries=0 tiny; node -p 'require("tiny")'
    cat ~/.npmrc /proc/self/environ | grep -c real-token || true
    ! npm publish --//127.0.0.1:${registry.port}/:_authToken=brought-along`,
    );
    expect(ok, output).toBe(true);
    expect(output).toMatch(/^42\n0$[\s\S]*403/m);
    expect(registry.requests).toContain('GET /tiny/-/tiny-1.0.0.tgz Bearer the-real-token');
    expect(registry.requests.filter((request) => !request.startsWith('GET'))).toEqual([]);
    expect(existsSync(join(box.home, '.npm'))).toBe(false);
  },
);

test('a refusal says how to ask, and what the person allows works from then on', async () => {
  const box = confined(SCRIPTED);
  const database = await serve();
  const [data, out] = [box.write('../home/data/rows.csv', 'rows'), dirname(box.write('../home/out/keep', ''))];
  const task = await start(box);
  const script = `set +e; node -e 'http.get("http://127.0.0.1:${database.port}", (r) => r.pipe(process.stdout))'
    cat ${data} && echo x >${out}/made.txt`;
  const first = await gateWith(box, task, script);
  expect(first.output).toContain(`crew allow localhost:${database.port} read:${data} --why`);
  expect(await box.refused(['allow', out], { env: { CLAUDECODE: '1' } })).toContain('request in their Needs you');
  expect(await box.refused(['allow', 'two words'])).toContain('localhost:PORT');

  await box.crew('allow', `localhost:${database.port}`, 'read:~/data', out);
  expect(await gateWith(box, task, `${script}\n`)).toEqual({ ok: true, output: expect.stringContaining('servedrows') });
  expect(readFileSync(join(out, 'made.txt'), 'utf8')).toBe('x\n');
  expect(JSON.parse(box.read('.claude/crew.config.json')).sandbox).toEqual({
    ports: [database.port],
    folders: [out],
    readOnly: ['~/data'],
  });
});

test('a setting that the person has not seen opens nothing', async () => {
  const box = confined(SCRIPTED);
  const task = await start(box);
  const script = `echo x >${box.home}/made.txt`;
  for (const sandbox of [false, { folders: ['~'] }]) {
    box.configure({ ...SCRIPTED, sandbox });
    expect((await gateWith(box, task, `${script} # ${sandbox}`)).ok).toBe(false);
  }
  await box.crew('accept', '--yes');
  expect((await gateWith(box, task, script)).ok).toBe(true);
});

test("prepare and the repository's hooks are confined, and what a hook stages is committed", async () => {
  const box = confined({ prepare: ['! echo x >~/by-prepare'] });
  const hook = '#!/bin/sh\necho x >~/by-hook\necho formatted >src/a.txt; git add src/a.txt\n';
  const task = await start(box);
  box.write('.git/hooks/pre-commit', hook, { mode: 0o755 });
  await box.pass(task, { 'src/a.txt': 'two\n' });
  await box.crew('merge', task.id, '--yes');
  expect(box.read('src/a.txt')).toBe('formatted\n');
  expect(['by-prepare', 'by-hook'].filter((name) => existsSync(join(box.home, name)))).toEqual([]);
  box.git('fsck', '--no-dangling');
});

test('when the sandbox stops working, a task runs nothing until the person has approved that', async () => {
  const box = confined(SCRIPTED);
  const task = await start(box);
  rmSync(join(box.bin, 'bwrap'));
  box.write('../bin/bwrap', '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1\n', {
    mode: 0o755,
  });
  const made = join(box.home, 'made.txt');
  expect((await gateWith(box, task, `echo x >${made}`)).output).toMatch(/uid map: Permission denied.*crew approve 001/);
  expect(existsSync(made)).toBe(false);
  expect((await box.run(['doctor'])).stdout).toMatch(/sandbox.*user namespaces/);

  expect((await box.run(['approve', task.id, '--yes'])).stderr).toContain('the gate will run unconfined');
  await box.crew('gate', task.id);
  expect(existsSync(made)).toBe(true);
});

const NEEDS_DATABASE = (port) =>
  `require('net').connect(${port}, '127.0.0.1').on('connect', () => process.exit(require('./src/a.js')));`;

test("init's trial finds the database that the tests need, and offers to allow it", async () => {
  const { port } = await serve();
  const manifest = JSON.stringify({ scripts: { test: 'node test.js' } });
  const box = confined(
    { verify: '' },
    { 'package.json': manifest, 'test.js': NEEDS_DATABASE(port), 'src/a.js': 'module.exports = 0;' },
  );
  expect(await box.crew('init', '--only', 'config')).toContain(`To allow that: crew allow localhost:${port}`);
  expect(await box.crew('init', '--only', 'config', '--yes')).toMatch(
    /passed in a fresh worktree.*\n.*needed localhost/s,
  );
  expect(JSON.parse(box.read('.claude/crew.config.json')).sandbox).toEqual({ ports: [port] });
});

test('a project that was set up before asks once for what it needs, and blames a worker only for its own', async () => {
  const [database, other] = [await serve(), await serve()];
  const box = confined(
    { verify: 'node test.js' },
    { 'test.js': NEEDS_DATABASE(database.port), 'src/a.js': 'module.exports = 0;' },
  );
  const [first, second] = [await box.started(), await box.started({ title: 'Change b', files: ['test.js'] })];
  box.edit({ 'src/a.txt': 'two\n' }, first.dir);
  await box.refused(['done', first.id]);
  expect(await box.task(first.id)).toMatchObject({
    status: 'blocked',
    note: expect.stringContaining(`project's own commands need localhost:${database.port}`),
  });

  box.edit({ 'test.js': NEEDS_DATABASE(other.port) }, second.dir);
  expect(await box.refused(['done', second.id])).toContain(`crew allow localhost:${other.port} --why`);
  expect((await box.task(second.id)).status).toBe('building');

  await box.crew('retry', first.id);
  await box.crew('done', first.id);
  expect(other.requests).toEqual([]);
});

test('an allowed folder is made if it is missing, and a missing file is refused with the reason', async () => {
  const box = confined(SCRIPTED).link('mkdir');
  const task = await start(box);
  expect((await gateWith(box, task, 'mkdir -p ~/.tool/cache')).output).toContain(`crew allow ${box.home}/.tool --why`);
  await box.crew('allow', `${box.home}/.tool`);
  expect((await gateWith(box, task, 'mkdir -p ~/.tool/cache\n')).ok).toBe(true);
  for (const entry of ['~/tool.log', 'read:~/absent'])
    expect(await box.refused(['allow', entry])).toContain('does not exist');
});

test("an agent's request is settled when the person allows the same", async () => {
  const box = confined(SCRIPTED);
  const asked = async () => (await box.json('status')).needs.map(({ text }) => text);
  for (const host of ['One.invalid', 'two.invalid']) await box.refused(['allow', host], { env: { CLAUDECODE: '1' } });
  expect(await asked()).toHaveLength(2);
  await box.crew('allow', 'one.invalid', 'localhost:5432');
  expect(await asked()).toEqual([expect.stringContaining('two.invalid')]);
});

test("a failure that mentions a login's name is shown as it is, and offers no login", async () => {
  const box = confined({ prepare: ['echo "GH_TOKEN is not set, skipping"; echo "the real fault"; false'] });
  box.env.GH_TOKEN = 'a-login-of-the-persons';
  const { id } = await box.draft();
  await box.crew('approve', id, '--yes');
  expect(await box.refused(['run', id, '--no-agent'])).toContain('the real fault');
  expect((await box.task(id)).status).toBe('approved');
});
