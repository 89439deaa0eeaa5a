import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { detectStack } from '../../src/project/harness/stack.ts';
import { TEMPLATES } from '../../src/project/harness/templates.ts';
import { isUntouched } from '../../src/project/harness/untouched.ts';
import { Sandbox } from '../support/sandbox.js';

const DIR = '.claude/harness';
const ALWAYS = ['architecture.md', 'project.md', 'rules.md'];

function repository(files = {}) {
  const box = new Sandbox();
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  return box;
}

const versions = (names) => Object.fromEntries(names.map((name) => [name, '1']));
const using = (...names) => ({ 'package.json': JSON.stringify({ dependencies: versions(names) }) });
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));
const components = (count) => empty(...Array.from({ length: count }, (_, index) => `src/components/C${index}.tsx`));
const states = ({ files }) => Object.fromEntries(files.map(({ name, state }) => [name, state]));

test('the first match of each category wins, and the files hold what was found', async () => {
  const manifest = {
    name: 'shop',
    description: 'Sells $& {{stack}}\n# tea',
    dependencies: versions(['react', 'next', 'mongoose', '@prisma/client', 'firebase', 'stripe', 'openai', 'i18next']),
    devDependencies: versions(['typescript', 'tailwindcss', 'framer-motion', '@auth/core']),
    scripts: { test: 'vitest' },
  };
  const box = repository({
    'package.json': `\ufeff${JSON.stringify(manifest)}`,
    ...empty('Dockerfile', 'fly.toml', 'locales/README.md', 'messages/ko.json', 'public/locales/de.json'),
    ...empty('src/components/Cart.tsx', 'src/components/util.ts', 'src/components/deep/Row.tsx'),
    ...empty('src/app/api/route.js', 'src/app/api/(shop)/orders/[id]/route.ts', 'src/app/api/lib/help.ts'),
  });
  expect(detectStack(box.repo)).toMatchObject({
    languages: ['TypeScript'],
    uses: {
      framework: 'Next.js',
      styling: 'TailwindCSS',
      motion: 'Framer Motion',
      database: 'Prisma',
      auth: 'NextAuth',
      payments: 'Stripe',
      ai: 'OpenAI',
      i18n: 'i18next',
      deploy: 'Fly.io',
    },
    components: ['Cart'],
    routes: ['/api', '/api/orders/[id]'],
    locales: ['ko'],
  });
  const { files } = await box.json('harness');
  expect(files.map(({ path }) => readFileSync(path, 'utf8')).join('')).not.toContain('undefined');
  expect(box.read(`${DIR}/project.md`)).toMatch(
    /^# shop[\s\S]*Sells \$& \{\{stack\}\} # tea[\s\S]*Next\.js[\s\S]*`CI=true npm test`/,
  );
  expect(box.read(`${DIR}/api-spec.md`)).toMatch(/`\/api\/orders\/\[id\]`[\s\S]*NextAuth/);
  expect(box.read(`${DIR}/rules.md`)).toContain('NEXT_PUBLIC_');
});

test.each([
  [[], components(5)],
  [['user-flow.md'], components(6)],
  [['user-flow.md'], using('next-intl')],
  [['erd.md'], using('drizzle-orm')],
  [['design-system.md'], using('tailwindcss')],
  [['api-spec.md'], empty('src/app/api/a/route.ts')],
])('besides the three, it writes %j', async (more, files) => {
  expect(Object.keys(states(await repository(files).json('harness')))).toEqual([...ALWAYS, ...more].sort());
});

test.each([
  ['Cargo.toml', /## Stack\n\n- Language: Rust\n\n.*\n\n`cargo test`/],
  ['go.mod', /## Stack\n\n- Language: Go\n\n.*\n\n`go vet .* && go test/],
  ['pyproject.toml', /## Stack\n\n- Language: Python\n\n.*\n\n<!--/],
  ['README.md', /## Stack\n\nNone detected\.\n\n.*\n\n<!--/],
])('with only %s, project.md claims no more than is there', async (file, expected) => {
  const box = repository(empty(file));
  await box.crew('harness');
  expect(box.read(`${DIR}/project.md`)).toMatch(expected);
});

test('a broken package.json is named, and stops only the harness', async () => {
  const box = repository({ 'package.json': '{\n  broken' });
  expect(await box.run(['harness'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/package\.json.*line 2/),
  });
  expect(await box.crew('init', '--only', 'harness')).toContain('Left the harness alone');
});

test('edits stay unless forced, and no backup replaces another', async () => {
  const box = repository({ [`${DIR}/rules.md`]: 'First.', [`${DIR}/mine.md`]: 'Mine.' });
  expect(await box.crew('harness')).toMatch(/✓ mine\.md +ready\n· project\.md +unfinished\n✓ rules\.md +ready/);
  await box.crew('harness', '--force');
  box.write(`${DIR}/rules.md`, 'Second.');
  expect((await box.json('harness', '--force')).written).toEqual([
    { name: 'rules.md', backup: `${DIR}-backup/rules.2.md` },
  ]);
  const kept = readdirSync(join(box.repo, `${DIR}-backup`)).map((name) => box.read(`${DIR}-backup/${name}`));
  expect([kept.sort(), box.read(`${DIR}/mine.md`)]).toEqual([['First.', 'Second.'], 'Mine.']);
  expect(box.read(`${DIR}/rules.md`)).toContain('# Rules');
});

test('add lists the templates, and writes one once', async () => {
  const box = repository();
  expect(states(await box.json('harness', 'add', 'Glossary.md'))).toEqual({ 'glossary.md': 'unfinished' });
  expect(await box.crew('harness', 'add')).toMatch(/glossary +added.*\nenv-vars +Environment/);
  box.write(`${DIR}/glossary.md`, 'Mine.');
  expect((await box.run(['harness', 'add', 'glossary'])).stderr).toContain('--force');
  expect(box.read(`${DIR}/glossary.md`)).toBe('Mine.');
  expect(await box.run(['harness', 'add', 'glosary'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('"glossary"'),
  });
});

test('no link out of the repository is read or written through', async () => {
  const box = repository({ '../outside/rules.md': 'Theirs.', '../outside/Secret.tsx': '', 'src/a.ts': '' });
  const outside = join(box.base, 'outside');
  mkdirSync(join(box.repo, DIR), { recursive: true });
  symlinkSync(outside, join(box.repo, 'src/components'));
  symlinkSync(join(outside, 'rules.md'), join(box.repo, DIR, 'rules.md'));
  expect(states(await box.json('harness', '--force'))).toMatchObject({ 'rules.md': 'skipped' });
  expect(box.read(`${DIR}/project.md`)).not.toContain('Secret');
  rmSync(join(box.repo, DIR), { recursive: true });
  symlinkSync(outside, join(box.repo, DIR));
  expect((await box.run(['harness', '--force'])).stderr).toContain('leads outside');
  expect([readdirSync(outside).length, box.read('../outside/rules.md')]).toEqual([2, 'Theirs.']);
});

test('a briefing points to the files that somebody has written in, and in a worktree to copies', async () => {
  const box = repository();
  box.git('commit', '--quiet', '--allow-empty', '--message', 'Begin');
  await box.crew('harness');
  box.write(`${DIR}/my notes.md`, 'Mine.');
  box.write(`${DIR}/blank.md`, '\n');
  box.write(`${DIR}/rules.md`, box.read(`${DIR}/rules.md`).replace('## Off limits', '- Use tabs.\n\n## Off limits'));
  box.write(`${DIR}/binary.md`, '\0');
  symlinkSync(box.write('../secret.md', 'Theirs.'), join(box.repo, DIR, 'secret.md'));
  const pointers = async (name, ...flags) => {
    await box.crew('summon', name, '--role', 'worker', ...flags, '--', 'cat');
    return box.read(`.crew/members/${name}/START.md`).match(/".*"/)[0];
  };
  const inFolder = (dir) => `"${join(box.repo, dir)}": "my notes.md", "rules.md"`;
  expect(await pointers('ada')).toEqual(inFolder(DIR));
  expect(await pointers('bo', '--worktree')).toEqual(inFolder('.crew/members/bo/harness'));
  expect(box.read('.crew/members/bo/harness/my notes.md')).toBe('Mine.');
});

test('every template counts as untouched until somebody adds to it, though the stack or the line endings change', async () => {
  const box = new Sandbox();
  const manifest = { name: 'shop', description: 'Sells (used) things.', scripts: { test: 'vitest' } };
  const dependencies = { next: '1', typescript: '1', prisma: '1', tailwindcss: '1', 'next-auth': '1', i18next: '1' };
  box.write('package.json', JSON.stringify({ ...manifest, dependencies }));
  for (const path of ['src/components/Cart.tsx', 'src/app/api/cart/route.ts', 'locales/en.json']) box.write(path, '{}');
  for (const name of Object.keys(TEMPLATES)) await box.crew('harness', 'add', name);
  box.write('package.json', JSON.stringify(manifest));

  for (const name of Object.keys(TEMPLATES).map((each) => `${each}.md`)) {
    const text = box.read(`${DIR}/${name}`);
    const edits = [text.replace(/<!--.*-->/, '- `dist/`'), text.replace('\n\n## ', '\n\nAsk Ada.\n\n## ')];
    const untouched = [text, text.replaceAll('\n', '\r\n'), ...edits].map((each) => isUntouched(name, each, box.repo));
    expect([name, ...untouched]).toEqual([name, true, true, false, false]);
  }
});
