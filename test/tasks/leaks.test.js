import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { maskSecrets, secretsIn } from '../../src/base/secrets.ts';
import { GitHub } from '../support/github.js';
import { build, PASS, Staffed } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

const SECRETS = {
  API_TOKEN: 'hush-token',
  DB_URL: 'postgres://app:hush%2Fword@db/x',
  SIGNING_KEY: 'hush-line-1\nhush-line-2',
};

function everythingIn(...dirs) {
  const entries = dirs.flatMap((dir) => readdirSync(dir, { recursive: true, withFileTypes: true }));
  const files = entries.filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join('\n');
}

describe("a gate's output", () => {
  test('has no secret where it is stored, mailed or reviewed', async () => {
    const box = new Staffed({
      config: { verify: 'env; cat .env api/.env.local; grep good a.txt' },
      turns: { 'task-001': [build('a.txt', 'bad'), build('a.txt')], 'review-001.1': [PASS] },
    });
    Object.assign(box.env, SECRETS, { COLOUR: 'plain-to-see' });
    box.write('.git/info/exclude', '.env*\n');
    box.write('.worktreeinclude', '.env*\n');
    box.write('.env', '\ufeffexport STRIPE="hush one" # Live\r\nDEBUG=true\r\n');
    box.write('api/.env.local', 'ANYTHING=hush-nested\n');
    await box.start();
    await box.reaches('001', { waitsFor: 'merge' });
    const told = [box.prompts('task-001')[1], box.prompts('review-001.1')[0]].map((prompt) => {
      const file = /Read all of it: (\S+)/.exec(prompt)?.[1];
      return file ? readFileSync(file, 'utf8') : prompt;
    });
    for (const text of told)
      for (const part of ['API_TOKEN=***', 'app:***@db', 'COLOUR=plain-to-see', 'DEBUG=true'])
        expect(text).toContain(part);
    expect(told.join() + everythingIn(box.stateDir, join(box.repo, '.crew'), join(box.repo, '.claude'))).not.toContain(
      'hush',
    );
  });

  test('has none in a pull request, from a hook, or from the clean checkout', async () => {
    const box = new TaskSandbox({ landing: 'pull-request', verify: 'echo "$API_TOKEN"; [ ! -e "$HOME/fail" ]' });
    const hub = new GitHub(box);
    Object.assign(box.env, SECRETS);
    const task = await box.reviewed();
    box.write('../home/fail', '');
    const said = [await box.refused(['close', '1', '--yes'])];
    box.write('.git/hooks/pre-commit', '#!/bin/sh\necho "$API_TOKEN"; rm "$HOME/fail" && exit 1; true\n', {
      mode: 0o755,
    });
    box.edit({ 'src/a.txt': 'three\n' }, task.dir);
    said.push(await box.refused(['done', '1']));
    await box.pass(task, {});
    await box.crew('close', '1', '--yes');
    for (const text of [...said, hub.pull.body])
      expect([text.includes('***'), text.includes('hush')]).toEqual([true, false]);
  });

  test("has none as a shell reads it, inside Base64, or from a tool's settings", async () => {
    const token = `hush-${'0123456789'.repeat(7)}`;
    const encode = (user) => `printf "${user}:$API_TOKEN" | base64`;
    const verify = `. ./.env; echo "pw $DB_PASSWORD"; ${['a', 'ab', 'abc'].map(encode).join('; ')}; cat api/.npmrc .netrc`;
    const box = new TaskSandbox({ verify }, { '.gitignore': '.env\n.n*rc\n', '.worktreeinclude': '.env\n.n*rc\n' });
    box.link('base64');
    box.write('.env', `DB_PASSWORD=x7#hushKp2\nAPI_TOKEN=${token}\n`);
    box.write('api/.npmrc', 'registry=https://registry.invalid\n//registry.invalid/:_authToken=npm_hush123\n');
    box.write('.netrc', 'machine m login me password hush-netrc\n');
    await box.reviewed();
    const { output } = (await box.json('card', '1')).gate;
    expect(output).toMatch(/^pw \*{3}\n(\S{0,6}\*{3}\S{0,3}\n){3}registry=https:\/\/registry.invalid\n/);
    expect(output).toContain('_authToken=***\nmachine m login me password ***\n');
  });

  test('has no part of a secret that its cut goes through', async () => {
    const box = new TaskSandbox({ verify: `node -e "console.log(process.env.API_TOKEN + '.'.repeat(16378))"` });
    Object.assign(box.env, SECRETS);
    await box.reviewed();
    expect((await box.json('card', '1')).gate.output).toMatch(/^\[earlier output is left out\]\n\.{16000,}\n/);
  });

  test.each([
    ["assert 'hunter2-very...nopqrstuvwxyz' == 1", "assert '***...***' == 1"],
    ["FAILED test_a - assert 'hunter2-very-lo...", "FAILED test_a - assert '***..."],
    ["assert 'hunter2-very...nopqrstuvwx...", "assert '***...***..."],
    ["'hunter2-v[45 chars]nopqrstuvwxyz' != ''", "'***[45 chars]***' != ''"],
    ['begins hunter2-very-long, ends 89abcdefghijklmnopqrstuvwxyz', 'begins ***, ends ***'],
    ['hunter2 in development... with development-server, the application-key', undefined],
  ])('shows %j as %j', (text, masked = text) => {
    const DB_PASSWORD = 'hunter2-very-long-secret-value-0123456789abcdefghijklmnopqrstuvwxyz';
    expect(maskSecrets(text, secretsIn({ DB_PASSWORD, SECRET: 'development-secret-application-key' }, []))).toBe(
      masked,
    );
  });

  test('shows no secret, however they overlap', () => {
    const word = fc.string({ unit: fc.constantFrom('a', 'b', '/'), minLength: 4, maxLength: 8 });
    fc.assert(
      fc.property(fc.array(word, { minLength: 1 }), fc.array(word), (values, others) => {
        const secrets = secretsIn(Object.fromEntries(values.map((value, at) => [`KEY_${at}`, `x${value}`])), []);
        const masked = maskSecrets([...values, ...others].map((value) => `x${value}`).join(''), secrets);
        for (const value of values) expect(masked).not.toContain(`x${value}`);
      }),
      { seed: Number(process.env.SEED ?? 1) },
    );
  });
});

describe('with two vendors installed', () => {
  /** Neither is ever started. */
  function withVendors() {
    const box = new TaskSandbox();
    for (const name of ['claude', 'codex']) box.write(`../bin/${name}`, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    return box;
  }

  test("the worker's own client reviews, and the approval card says so", async () => {
    const box = withVendors();
    await box.crew('init', '--yes');
    await box.draft();
    expect(await box.refused(['approve', '1'])).toContain('worker: claude · reviewer: claude');
    await box.crew('approve', '1', '--yes');
    const asAgent = { env: { CLAUDECODE: '1' } };
    expect(await box.refused(['run', '1', '--review-client', 'codex'], asAgent)).toContain('has not chosen codex');
  });

  test.each([
    ['codex', 'codex'],
    ['', 'claude'],
  ])('init asks once, and after the answer %j the reviewer is %s', async (answer, reviewer) => {
    const box = withVendors();
    const first = box.open(['init']);
    await first.shows('Who reviews');
    first.pty.write(`${answer}\n`);
    await first.exited;
    await box.open(['init']).exited;
    await box.draft();
    expect((await box.json('card', '1')).clients).toEqual({ worker: 'claude', reviewer });
  });
});
