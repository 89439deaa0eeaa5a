import fc from 'fast-check';
import { expect, test } from 'vitest';
import { git } from '../../src/base/git.ts';
import { renderBlock } from '../../src/pty/render.ts';
import { patchOf, sizeOf } from '../../src/tasks/review/changes.ts';
import { anchorAt, lineOf } from '../../src/ui/diff/comments.ts';
import { parsePatch } from '../../src/ui/diff/parse.ts';
import { isCode } from '../../src/ui/diff/patch.ts';
import { inSlices } from '../../src/ui/diff/slices.ts';
import { styled, wrap } from '../../src/ui/diff/text.ts';
import { ansiOf } from '../../src/ui/views/cells.ts';
import { seeded, text } from '../support/arbitraries.js';
import { Sandbox } from '../support/sandbox.js';

const name = fc
  .array(fc.constantFrom('a', 'b', ' ', ' b', '"', '\\', '\t', '\n', '\x1b', '\x7f', 'é', '😀', '7', '\u2028'), {
    minLength: 1,
    maxLength: 5,
  })
  .map((parts) => parts.join(''));
const line = fc.oneof(
  { weight: 4, arbitrary: text },
  fc.constantFrom('', 'diff --git a/x b/x', '@@ -1 +1 @@', '-- a/x', '++ b/x', '\\ No newline', 'crlf\r', '\x1b[2J'),
  fc.constantFrom('x'.repeat(1000), `x${'😀'.repeat(1200)}`),
);
const file = fc.record({
  path: name,
  fate: fc.constantFrom('add', 'delete', 'edit', 'edit', 'rename'),
  lines: fc.array(fc.tuple(line, fc.constantFrom('both', 'both', 'both', 'both', 'old', 'new')), {
    maxLength: 30,
    size: 'max',
  }),
  endings: fc.tuple(fc.constantFrom('\n', ''), fc.constantFrom('\n', '')),
});

test("the parser agrees with git on every file, and each line it finds is that file's line of that number", async () => {
  const { repo } = new Sandbox();
  const task = { project: { root: repo }, terms: { bookkeeping: [] } };
  const treeOf = (files) => {
    const hash = (input) => git(repo, ['hash-object', '-w', '--stdin'], { input });
    const input = [...files].map(([path, content]) => `100644 blob ${hash(content)}\t${path}\0`).join('');
    return git(repo, ['mktree', '-z'], { input });
  };
  const files = fc.uniqueArray(file, { selector: ({ path }) => path, minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(files, fc.constantFrom(0, 1, 3), async (changes, context) => {
    const [before, after] = [new Map(), new Map()];
    for (const { path, fate, lines, endings } of changes) {
      const without = (side) => lines.flatMap(([content, where]) => (where === side ? [] : content)).join('\n');
      if (fate !== 'add') before.set(path, without('new') + endings[0]);
      if (fate !== 'delete') after.set(fate === 'rename' ? `${path}.new` : path, without('old') + endings[1]);
    }
    const range = { from: treeOf(before), head: treeOf(after) };
    const patch = await inSlices(parsePatch(patchOf(task, range, context).toString()));

    const names = patch.files.flatMap(({ status, path, oldPath }) =>
      status === 'R' ? [status, oldPath, path] : [status, path],
    );
    const listed = git(repo, ['diff-tree', '-r', '-z', '-M', '--name-status', range.from, range.head]);
    expect(names).toEqual(
      listed
        .replace(/R\d{3}/g, 'R')
        .split('\0')
        .slice(0, -1),
    );
    // Without context, git's patch can pair lines otherwise than its count does.
    if (context > 0)
      expect({ files: patch.files.length, added: patch.added, removed: patch.removed }).toEqual(sizeOf(task, range));
    for (let index = 0; index < patch.length; index++) {
      const first = patch.line(index);
      if (!isCode(first) || first.isRest) continue;
      expect(lineOf(patch, anchorAt(patch, index))).toBe(index);
      const pieces = [patch.textOf(first)];
      while (patch.line(index + 1).isRest) pieces.push(patch.textOf(patch.line(++index)));
      expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
      const { path, oldPath } = patch.files[patch.fileAt(index)];
      if (first.kind !== 'added') expect(pieces.join('')).toBe(before.get(oldPath).split('\n')[first.oldNumber - 1]);
      if (first.kind !== 'removed') expect(pieces.join('')).toBe(after.get(path).split('\n')[first.newNumber - 1]);
    }
  });
  await fc.assert(property, seeded(60));
});

test('wrapped text reaches the cells whole, at any width', () => {
  const property = fc.property(fc.array(text), fc.integer({ min: 8, max: 60 }), (parts, cols) => {
    const rows = wrap(styled(parts.join('')), cols);
    const grid = renderBlock(ansiOf(rows, true), { cols, rows: rows.length });
    const shown = rows.map((_, y) => grid.rowText(y)).join('');
    expect(shown.replaceAll(' ', '')).toBe(parts.join('').replaceAll(' ', ''));
  });
  fc.assert(property, seeded(500));
});
