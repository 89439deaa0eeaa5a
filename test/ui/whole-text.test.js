import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { wrap } from '../../src/protocol/width.ts';
import { renderRows } from '../../src/pty/render.ts';
import { seeded } from '../support/arbitraries.js';
import { Sandbox } from '../support/sandbox.js';
import { Staffed } from '../support/staffed.js';

const PIECES = [
  ...'ab  .é→日한✅❌⭐⚡⌚☕✓⚠ｶﾞ𠮷😀',
  '⚠️',
  '1️⃣',
  '👨‍👩‍👧‍👦',
  '🇩🇪',
  '👍🏽',
  '☝🏽',
  'e\u0301',
  'कि',
  'क्षी',
  'กำ',
  '\u1112\u1161\u11ab',
];

test('wrapped rows hold the whole line, and fit by the measure of Ink and of the terminal', () => {
  const line = fc
    .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 80, size: 'max' })
    .map((pieces) => pieces.join(''));
  const property = fc.property(line, fc.integer({ min: 8, max: 40 }), (text, cols) => {
    const rows = wrap(text, cols);
    expect(rows.join('')).toBe(text);
    for (const row of rows) {
      expect(stringWidth(row), row).toBeLessThanOrEqual(cols);
      expect(renderRows(`${row}\r\n`, cols), row).toHaveLength(1);
    }
  });
  fc.assert(property, seeded(500));
});

test('the approval card has every word of a spec, and names what takes no room', async () => {
  const box = new Staffed({ tasks: [] });
  const body =
    'Keep ✅ login ✅ search ✅ cart ✅ pay ✅ mail ✅ admin ✅ export but do NOT migrate the database first';
  await box.crew('spec', 'Tidy', '--files', 'a.txt', '--body', `${body}\n\nad\u200bmin \u{e0068}\u{e0069}`);
  const terminal = box.open(['dashboard'], { cols: 80 });
  await terminal.shows('approve?');
  terminal.press('F12', 'i', 'Enter');
  await terminal.shows(new RegExp(body.replaceAll(' ', '[\\s│]+')));
  await terminal.shows('ad<200b>min <e0068><e0069>');
});

test('a request that is too long for the list is approved only where all of it has been shown', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  await box.shell();
  const terminal = box.open();
  await terminal.shows('ready');
  const keys = `: ${'all work and no play '.repeat(200)}; touch THE-END`;
  await box.run(['keys', 'sh', keys, 'Enter'], { env: ada.env });
  await terminal.shows('1 needs you');
  terminal.press('F12', 'i', 'y', 'y');
  await terminal.shows('Esc back');
  terminal.press('y', 'Down');
  await terminal.shows(/ 24\/\d+ /);
  expect(terminal.text).not.toMatch(/y approve|THE-END/);
  expect((await box.json('status')).needs).toHaveLength(1);
  terminal.press('G');
  await terminal.shows(/THE-END[\s\S]*y approve/);
  terminal.press('y');
  await expect.poll(() => existsSync(join(box.repo, 'THE-END'))).toBe(true);
});

test("a card's fields wrap past their labels, and a line of the spec that only looks like one does not", async () => {
  const box = new Staffed({ tasks: [] });
  const files = Array.from({ length: 8 }, (_, index) => `folder/file-${index}.txt`);
  const body = `Note  ${'word '.repeat(20)}`;
  await box.crew('spec', 'Tidy', ...files.flatMap((file) => ['--files', file]), '--body', body);
  const terminal = box.open(['dashboard'], { cols: 80, rows: 40 });
  await terminal.shows('approve?');
  terminal.press('F12', 'i', 'Enter');
  await terminal.shows(/│ Files {5}folder.*\n.*│ {11}folder/);
  await terminal.shows(/│ Note {2}word.*\n.*│ word/);
});
