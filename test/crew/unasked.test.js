import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { kindOfCommand } from '../../src/crew/sandbox/unasked.ts';
import { findProject } from '../../src/project/project.ts';
import { Sandbox } from '../support/sandbox.js';

const KINDS = {
  unasked: [
    'crew message lead "a; b" 2>&1 && crew list',
    'git status --short | grep -v "^??" | tail -3',
    'cd src && grep -n "import" *.js',
    'sed -n 1,80p src/a.js',
    'make lint FILES=src',
  ],
  check: ['npm test', 'CI=1 npm test 2>&1 | tail -30', 'git diff && pytest -q'],
  asked: [
    ...['"crew message" lead', 'crew messages', 'crew merge 1', 'crew list | sh', 'crew list > a', 'crew list; rm a'],
    ...['crew message lead "$(rm a)"', 'crew message lead "a', 'make', 'make lint; make deploy'],
    ...['cat ../home/notes.txt', 'cat ~/notes.txt', 'cat link', 'cat .env', 'cat .git/crew/roster.json', 'cd && ls'],
    ...['grep -r a ..', 'cat ../*/notes.txt', 'grep --file=../home/notes.txt src/a.js'],
    ...['find . -delete', 'sort -o a b', 'git diff --output=a', 'git -c core.pager=a log', 'git branch -D a'],
    ...['npm test > a', 'npm test && rm a', 'NODE_OPTIONS=a npm test', 'npm run deploy'],
  ],
};

test("in the person's checkout, a command is unasked only if it looks at the project, is crew's or is listed", async () => {
  const box = new Sandbox();
  for (const path of ['src/a.js', '.env', '.git/crew/roster.json']) box.write(path, '');
  symlinkSync(box.write('../home/notes.txt', ''), join(box.repo, 'link'));
  const member = { entry: { cwd: box.repo }, readRule: (path) => (path.endsWith('.env') ? 'ask' : undefined) };
  const project = findProject(box.repo, box.env);
  for (const [kind, commands] of Object.entries(KINDS))
    for (const command of commands)
      expect(
        (await kindOfCommand({ command, dir: box.repo }, member, project, ['make lint'])) ?? 'asked',
        command,
      ).toBe(kind);
});
