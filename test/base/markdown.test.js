import { expect, test } from 'vitest';
import { itemsIn, linesIn } from '../../src/base/markdown.ts';
import { parseFrontmatter } from '../../src/crew/records/frontmatter.ts';
import { normalizedTerms } from '../../src/tasks/changed-terms.ts';
import { parseTaskFile } from '../../src/tasks/task-file.ts';

const FENCE = '```';
const isChanged = (before, after) => normalizedTerms({ spec: before }) !== normalizedTerms({ spec: after });

test.each([
  ['a heading in a fence', '', `## Notes\n${FENCE}\n## Output\n${FENCE}\nmore\n`],
  ['a fence that they leave open', '', `## Notes\n${FENCE}\nlog\n`],
  ['a fence left open above them', `${FENCE}\ncode\n`, '## Notes\nmore\n'],
  ['a tag left open above them', '<details>\n', '## Notes\nmore\n'],
  ['a rule and a title', '', '## Worker notes\nfirst\n---\n# second\nmore\n'],
])('notes with %s do not change a spec, and hide no change below them', (_, above, notes) => {
  const spec = (middle, approach) => `# Title\n${above}${middle}## Approach\n${approach}\n`;
  expect(isChanged(spec('', 'a'), spec(notes, 'a'))).toBe(false);
  expect(isChanged(spec(notes, 'a'), spec(notes, 'b'))).toBe(true);
});

test('a heading of notes that a spec only quotes hides no change', () => {
  const spec = (word) => `## Goal\n${FENCE}\n## Notes\n${FENCE}\n${word}\n`;
  expect(isChanged(spec('a'), spec('b'))).toBe(true);
});

test.each(['- a\n  - b\n- c', '    - a\n      - b\n    - c', 'Text\n2. a\n  - b\n3. c', '• a\n\t• b\n\n• c'])(
  'the items of %j',
  (list) =>
    expect(itemsIn(linesIn(`## List\n${list}`)).map(({ lead, depth }) => lead + depth)).toEqual(['a0', 'b1', 'c0']),
);

test('a task file keeps the values that YAML would refuse', () => {
  const files = ['*.md', '**/a.ts', '[id]/page.tsx', '{a,b}/c', '@scope/a', '!a', 'a: b'];
  const text = `\ufeff---\nid: 012\ntitle: Fix: it\nfiles:\n${files.map((file) => `\t- ${file}\n`).join('')}---\n`;
  const { fields } = parseTaskFile(text.replaceAll('\n', '\r\n'));
  expect(Object.fromEntries(fields)).toEqual({ id: ['012'], title: ['Fix: it'], files });
});

test("a persona's numbers stay as they are written", () => {
  const { fields } = parseFrontmatter('---\nname: 007\nmodel: 4.10\nrole:\ntools: false\n---\nWork.');
  expect(fields).toEqual({ name: '007', model: '4.10', role: null, tools: false });
});
