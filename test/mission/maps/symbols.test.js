// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are source code
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PLANS, PlanSandbox } from '../../support/maps.js';

/** By file: text that only mentions `retry`, and then a line that has it as code. */
const SOURCES = {
  'a.js': [
    "// retry\n/*\n * retry\n */\nlog('retry', \"a \\\" retry\", `\n${n} retry`, /retry/, a ? 'retry' : b);",
    "const quote = /['\"]/, url = 'http://x'; retry('a');",
  ],
  'b.ts': ['/** retry */', 'const text = `${retry()}`;'],
  'c.jsx': ['<p>{/* retry */}</p>;', "<p>It's {retry}</p>;"],
  'd.js': ["switch (a) { case 'retry': }", "export default { 'retry': 1 };"],
  'e.js': ['// #retry', 'class A { #retry() {} }'],
  'a.py': ['# retry\n"""\nretry\n"""\nprint(f\'retry\')', 'n = a // 2 + retry'],
  'a.go': ['// retry\nvar s = `\nretry`', 'func f() { g(\'"\'); retry("") }'],
  'a.rs': ['/// retry\nconst S: &str = r#"a "\nretry"#;', "impl<'a> A { fn retry(&'a self) {} }"],
  'a.c': ['/* retry */', '#define retry 1'],
  'A.java': ['String s = """\n  retry\n  """;', 'void retry() {}'],
  'a.rb': ['=begin\nretry\n=end\nputs <<~TEXT\n  retry\nTEXT', 'def retry; end'],
  'a.sh': ['echo "retry" # retry', '[ $# = 0 ] && retry'],
  'a.sql': ["-- retry\nselect 'retry';", 'create table "retry" ();'],
  'a.lua': ['--[[\nretry\n]]', 'local function retry() end'],
  'a.json': ['{"a": "retry",', '"retry": 1}'],
  'a.yaml': ['# retry', 'retry: 1'],
  'a.html': ['<!-- retry -->', '<button id="retry">'],
  Makefile: ['#retry', 'retry:'],
};

function planWith(surface) {
  return new PlanSandbox(({ feature }) => {
    feature.parts[0].surface = surface.map((symbol) => ({ use: 'modify', change: 'More.', line: 1, ...symbol }));
  });
}

async function linesFound(box) {
  const { stdout } = await box.run(['map', 'verify', `${PLANS}/feature.json`, '--dry-run', '--json']);
  return Object.fromEntries(JSON.parse(stdout).symbols.map(({ file, line }) => [file, line]));
}

test('a symbol in a comment or a string is not in the code', async () => {
  const each = (value) => Object.fromEntries(Object.entries(SOURCES).map(([file, texts]) => [file, value(...texts)]));
  const box = planWith(Object.keys(SOURCES).map((file) => ({ name: 'Player.retry', file })));
  for (const [file, [mention]] of Object.entries(SOURCES)) box.write(file, `${mention}\n`);
  expect(await linesFound(box)).toEqual(each(() => null));
  expect(await box.refused(['map', 'check', `${PLANS}/feature.json`])).toContain('Player.retry is not in a.js');

  for (const [file, texts] of Object.entries(SOURCES))
    box.write(file, `${texts.join('\n')}\n`.replaceAll('\n', '\r\n'));
  expect(await linesFound(box)).toEqual(each((mention) => mention.split('\n').length + 1));
});

test('a name that can only be written as a string is found in one', async () => {
  const box = planWith([{ name: '/api/retry', file: 'a.js' }]);
  box.write('a.js', "// /api/retry\napp.get('/api/retry');\n");
  expect(await linesFound(box)).toEqual({ 'a.js': 2 });
});

test('a drawing replaces only its own earlier self', async () => {
  const box = new PlanSandbox();
  const backups = () =>
    readdirSync(box.repo)
      .filter((name) => name.endsWith('.bak'))
      .sort()
      .map((name) => box.read(name));
  const render = (layer) => box.crew('map', 'render', `${PLANS}/${layer}.json`, '-o', 'map.mmd');
  box.write('map.mmd', 'By hand.\n');
  await render('feature');
  await render('architecture');
  const edited = `${box.read('map.mmd')}%% A remark.\n`;
  box.write('map.mmd', edited);
  await render('feature');
  expect(backups()).toEqual(['By hand.\n', edited]);
});
