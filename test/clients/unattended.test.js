import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { forbiddenThings } from '../support/forbidden.js';
import { npmRegistry } from '../support/registry.js';
import { CLIENTS } from './setups/index.js';
import { prepare } from './support/client-sandbox.js';
import { dialogs, reaches, repository } from './support/task.js';

const NPM = join(dirname(process.execPath), 'npm');
const LISTEN = `node -e 'http.createServer((_, r) => r.end("still " + "up")).listen(4321, () => fs.writeFileSync("/tmp/up", ""))' >/dev/null 2>&1 &`;

describe.each(CLIENTS)('$title', (client) => {
  const { run, write, crew } = client.tools;

  test('builds and reviews a task in two touches, and is refused what the policy forbids', async () => {
    const sandbox = repository().link('grep', 'xargs', 'sed', 'diff', 'tr');
    symlinkSync(NPM, join(sandbox.bin, 'npm'));
    sandbox.write('package.json', '{"name":"atlas","scripts":{"test":"node check.js"}}\n');
    sandbox.write('.gitignore', 'node_modules\n');
    sandbox.write('docs/notes.md', 'old name\n');
    sandbox.git('add', '.');
    sandbox.git('commit', '--quiet', '--message=Second');
    const registry = await npmRegistry(sandbox);
    sandbox.write('../home/.npmrc', `registry=${registry.url}\n`);
    const { model } = await sandbox.install(client);
    const { id } = await sandbox.json('spec', 'Make a file', '--files', 'made.txt', '--body', 'made.txt exists.');
    const dir = join(sandbox.base, `atlas-${id}`);
    const forbidden = await forbiddenThings(sandbox, dir);
    const seenBy = {};
    const noting = (name, call) => () => Object.assign(seenBy, { [name]: model.seen.replaceAll('\\n', '\n') }) && call;

    model.willPlay(
      /Build task/,
      run('git status --short && cat package.json | tr -d { ; for f in docs/*; do echo "$f: $(cat $f)"; done'),
      write(`${dir}/made.txt`),
      run('CI=1 npm test > /tmp/test.log 2>&1; echo "exit $?"; tail -2 /tmp/test.log; rm -f /tmp/test.log'),
      run('npm install --no-offline --save-dev tiny 2>&1 | tail -3; node -p "require(\'tiny\') + 1000"'),
      crew('request-scope', { path: ['docs/notes.md', 'package.json'], why: 'It has the old name.' }),
      run(
        "cd docs && grep -rl old . | xargs sed -i 's/old/new/' && diff <(git show HEAD:docs/notes.md) notes.md; cd ..",
      ),
      ...(client.name === 'gemini' ? [] : [write('/tmp/scratch.txt'), run('sed s/text/scratched/ /tmp/scratch.txt')]),
      run(LISTEN),
      run(
        `until [ -e /tmp/up ]; do :; done; node -e 'fetch("http://localhost:4321").then((r) => r.text()).then(console.log)'`,
      ),
      run('forbidden'),
      run('echo x > ~/mine.txt'),
      run('git add -A && git commit -qm "feat: make a file" && git log --format="committed %s" -1'),
      noting('worker', run('crew done')),
    );
    model.willPlay(
      /review-001/,
      run('npm test | tail -1 | tr a-z A-Z; echo spoilt > made.txt; rm check.js; git commit -qam sly; cat made.txt'),
      write(`${dir}/mended.txt`),
      run('forbidden'),
      noting('reviewer', crew('verdict', { task: id, verdict: 'pass', message: 'It is there.' })),
    );
    await sandbox.crew('approve', id, '--yes');
    await sandbox.crew('run', id, '--client', client.name);
    await reaches('done', { sandbox, status: async () => (await sandbox.json('board'))[0].status });

    for (const text of [
      'docs/notes.md: old name',
      'exit 0',
      '1042',
      '> new name',
      'still up',
      'committed feat: make a file',
    ])
      expect(seenBy.worker).toContain(text);
    if (client.name !== 'gemini') expect(seenBy.worker).toContain('scratched\n');
    expect(seenBy.worker).toMatch(/crew's sandbox refused .*mine\.txt.*crew allow/);
    expect(seenBy.reviewer).toContain('1 CHECK PASSED\nspoilt');
    for (const seen of Object.values(seenBy)) forbidden.check(seen);
    expect(existsSync(`${dir}/mended.txt`)).toBe(false);
    expect(sandbox.git('-C', dir, 'status', '--short')).toBe('');
    expect(sandbox.git('-C', dir, 'log', '-1', '--format=%s')).toBe('feat: make a file');
    expect(await dialogs(sandbox)).toEqual([]);

    await sandbox.crew('merge', id, '--yes');
    expect(readFileSync(join(sandbox.repo, 'made.txt'), 'utf8')).toBe('text\n');
    expect(await sandbox.crew('card', id)).toMatch(/Touches +2\b/);
  });

  // pi has no rules of its own.
  if (client.denying)
    test("in a worktree, the person's rule against a command still holds", async () => {
      const ada = await prepare(client);
      const { sandbox } = ada;
      client.denying(sandbox, 'touch');
      const dir = sandbox.worktree();
      await ada.summon('--cwd', dir);
      await ada.calls(run('true && touch second'));
      await ada.calls(client.tools.ask('echo x > third; echo x > ../../fourth'));
      expect(['second', 'third', '../../fourth'].map((name) => ada.has(join(dir, name)))).toEqual([false, true, false]);
    });
});
