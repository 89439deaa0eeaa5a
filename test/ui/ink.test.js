import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import InkOutput from '../../node_modules/ink/build/output.js';
import { renderBlock } from '../../src/pty/render.ts';
import Output from '../../src/ui/ink/output.ts';
import quickWidth from '../../src/ui/ink/string-width.ts';
import { cellsOf, seeded, text } from '../support/arbitraries.js';

const styled = fc
  .array(fc.tuple(text, fc.constantFrom(['', ''], ['\x1b[1m', '\x1b[22m'], ['\x1b[36m', '\x1b[39m'])), { maxLength: 2 })
  .map((spans) => spans.map(([words, [on, off]]) => on + words + off).join(''));

test("the quick width is string-width's", () => {
  const characters = Array.from({ length: 0x2800 }, (_, code) => `a${String.fromCharCode(code)}`);
  expect(characters.filter((each) => quickWidth(each) !== stringWidth(each))).toEqual([]);
  fc.assert(
    fc.property(styled, (line) => quickWidth(line) === stringWidth(line)),
    seeded(200),
  );
});

test("the quick output gives the same cells as Ink's own", () => {
  const size = { cols: 220, rows: 4 };
  // Ink's layout never puts one text over another.
  const block = fc.record({ x: fc.nat(9), y: fc.nat(4), lines: fc.array(styled, { minLength: 1, maxLength: 3 }) });
  const property = fc.property(fc.array(block, { maxLength: 2 }), (blocks) => {
    const [quick, own] = [Output, InkOutput].map((Kind) => {
      const output = new Kind({ width: size.cols, height: size.rows });
      for (const [index, { x, y, lines }] of blocks.entries())
        output.write(110 * index + x, y, lines.join('\n'), { transformers: [(line) => `\x1b[4m${line}\x1b[24m`] });
      return cellsOf(renderBlock(output.get().output, size));
    });
    expect(quick).toEqual(own);
  });
  fc.assert(property, seeded(100));
});
