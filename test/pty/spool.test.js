import { fstatSync, ftruncateSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RECORD, Spool } from '../../src/pty/host/spool.ts';
import { Pane } from '../../src/pty/pane.ts';
import { cellsOf, gridOf, output, seeded, size } from '../support/arbitraries.js';

const newPane = (size) => new Pane({ size, historyLines: 1000, colours: new Map() });
const MODES = ['?1h', '?2004h', '?1002h', '?1006h', '?1004h', '?6h', '>1u', '>4;2m'].map((mode) => `\x1b[${mode}`);

function describePane(pane) {
  const { xterm } = pane.screen;
  return {
    cells: cellsOf(gridOf(xterm)),
    cursor: xterm.cursor,
    modes: pane.modes,
    key: pane.encode({ type: 'key', name: 'shift+enter', code: 'enter', mods: 1 }),
    status: pane.status.current,
  };
}

/** An erased cell may come back as a space. */
const linesOf = (pane) =>
  pane.screen
    .snapshot()
    .map(({ text }) => text)
    .join('')
    .replaceAll(' ', '');

test('a pane that is saved and restored looks the same, has the same history, and takes further output alike', () => {
  const modes = fc.subarray([...MODES, '\x1b]7501;state=working\x07']);
  const lines = fc.nat(90).map((count) => Array.from({ length: count }, (_, line) => `line ${line}\r\n`).join(''));
  const plain = fc.constantFrom('more', '\r\nnext\r\n', '\x1b[?1049lback', '\x1b[2Aup\x1b[K');
  const property = fc.property(size, lines, modes, output, plain, (size, lines, modes, before, after) => {
    const [pane, twin] = [newPane(size), newPane(size)];
    // A saved cursor's style and character set are not kept, so the program sets its own.
    const later = Buffer.from(after.replace('l', 'l\x1b[m\x1b(B'));
    pane.replay(Buffer.from(`${lines}${modes.join('')}${before}\x1b]8;;\x07\x1b(B`));
    const { history, state } = pane.save(false);
    twin.restore(history, JSON.parse(JSON.stringify(state)));
    expect(describePane(twin)).toEqual(describePane(pane));
    expect(linesOf(twin)).toBe(linesOf(pane));
    for (const each of [pane, twin]) each.replay(later);
    // Half of a wide character may leave a blank cell, whose style does not matter.
    const visible = (each) => JSON.stringify(describePane(each)).replace(/(?<=[|"] )[^|"]+/g, '');
    expect(visible(twin)).toBe(visible(pane));
  });
  fc.assert(property, seeded(150));
});

test('a pane is not saved in the middle of a sequence', () => {
  const pane = newPane({ cols: 20, rows: 5 });
  pane.replay(Buffer.from('\x1b[3'));
  expect(pane.save(false)).toBeUndefined();
});

test('a spool that is cut off anywhere gives whole records, and the next host writes on after them', () => {
  const property = fc.property(fc.array(fc.string(), { maxLength: 6 }), fc.nat(40), (texts, lost) => {
    const spool = new Spool();
    spool.checkpoint([Buffer.from('history')], Buffer.from('state'));
    const fd = spool.fds.find((each) => fstatSync(each).size > 0);
    const start = fstatSync(fd).size;
    for (const text of texts) spool.append(RECORD.output, Buffer.from(text));
    ftruncateSync(fd, Math.max(start, fstatSync(fd).size - lost));
    const next = new Spool(spool.fds);
    const read = next.read().map(([, bytes]) => String(bytes));
    expect(read).toEqual(['history', 'state', ...texts.slice(0, read.length - 2)]);
    next.append(RECORD.output, Buffer.from('later'));
    expect(new Spool(spool.fds).read().map(([, bytes]) => String(bytes))).toEqual([...read, 'later']);
    spool.close();
  });
  fc.assert(property, seeded(50));
});
