// The demo's repository, and the files that its scripted workers write.
const spec = (id: string, name: string, title: string, goal: string) => ({
  [`.claude/tasks/${id}-${name}.md`]: `---\nid: ${id}\nstatus: draft\nfiles:\n  - ${name}.js\n  - ${name}.test.js\n---\n# ${title}\n\n## Goal\n\n${goal}\n\nThis is a scripted demo: the agents follow a script and use no model. The worktree, the gate and the merge are real.\n\n## Definition of done\n\n- [ ] A test shows it\n`,
});
const test = (name: string, ...checks: string[]) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\nimport { ${name} } from './${name}.js';\n\ntest('${name}', () => {\n${checks.map((check) => `  assert.equal(${check});\n`).join('')}});\n`;

export const PROJECT = {
  'package.json': '{ "type": "module" }\n',
  '.claude/crew.config.json': JSON.stringify({ project: 'scripted-demo', verify: 'node --test --test-reporter=spec' }),
  ...spec(
    '001',
    'greet',
    'Greet people by name',
    '`greet(name)` says hello to that name, and to "stranger" when there is none.',
  ),
  ...spec('002', 'initials', 'Shorten a name to its initials', '`initials("Ada Lovelace")` is "AL".'),
};

/** For each task, the files that its worker writes in each of its turns. */
export const TURNS: Record<string, Record<string, string>[]> = {
  '001': [
    {
      'package.json': '{}\n',
      'greet.js': "export const greet = (name) => 'Hello ' + name;\n",
      'greet.test.js': test('greet', "greet('Ada'), 'Hello, Ada'"),
    },
    { 'greet.js': "export const greet = (name) => 'Hello, ' + name;\n" },
    {
      'greet.js': "export const greet = (name = 'stranger') => 'Hello, ' + name;\n",
      'greet.test.js': test('greet', "greet('Ada'), 'Hello, Ada'", "greet(), 'Hello, stranger'"),
    },
  ],
  '002': [
    {
      'initials.js': "export const initials = (name) => name.replace(/(\\S)\\S*\\s*/g, '$1');\n",
      'initials.test.js': test('initials', "initials('Ada Lovelace'), 'AL'"),
    },
  ],
};
