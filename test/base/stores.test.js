import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as z from 'zod/mini';
import { Journal } from '../../src/base/journal.ts';
import { Stored } from '../../src/base/stored.ts';

const schema = z.object({ names: z.array(z.string()) });
/** Version 1 has `who`, version 2 has `name`, and version 3 has `names`. */
const migrations = [
  ({ who, ...rest }) => ({ ...rest, name: who }),
  ({ name, ...rest }) => ({ ...rest, names: [name] }),
];
const VERSIONS = [
  [1, { who: 'ada' }],
  [2, { name: 'ada' }],
  [3, { names: ['ada'] }],
];

function fileWith(text) {
  const dir = mkdtempSync(join(tmpdir(), 'crew-store-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const path = join(dir, 'file');
  writeFileSync(path, text);
  return { path, read: () => readFileSync(path, 'utf8') };
}

const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

describe.each([
  ['beside the version', true, (version, value) => ({ version, ...value })],
  ['under value', false, (version, value) => ({ version, value })],
])('a file with its fields %s', (_, isFlat, fileOf) => {
  const open = (path, format) => new Stored(path, schema, { names: [] }, { migrations, isFlat, ...format });

  test.each(VERSIONS)('opens at version %i, and is saved at the latest with its unknown fields', (version, value) => {
    const { path, read } = fileWith(lines({ ...fileOf(version, { ...value, inner: 1 }), outer: 2 }));
    const file = open(path);
    file.save({ ...file.value, names: [...file.value.names, 'bob'] });
    expect(JSON.parse(read())).toEqual({ ...fileOf(3, { names: ['ada', 'bob'], inner: 1 }), outer: 2 });
  });

  test.each([
    '',
    'null',
    '{"version":3,"na',
    lines(fileOf(4, { names: [] })),
    lines(fileOf(0, { names: [] })),
    lines(fileOf('3', { names: [] })),
    lines(fileOf(3, { names: [7] })),
    lines(fileOf(1, {})),
  ])('is refused as %j, unless it is disposable', (text) => {
    const { path, read } = fileWith(text);
    expect(() => open(path)).toThrow(`${path} is damaged, or was written by a newer crew.`);
    expect(open(path, { isDisposable: true }).value).toEqual({ names: [] });
    expect(read()).toBe(text);
  });

  test('takes no value that could not be read again', () => {
    const { path, read } = fileWith(lines(fileOf(3, { names: [] })));
    expect(() => open(path).save({ names: [7] })).toThrow();
    expect(read()).toBe(lines(fileOf(3, { names: [] })));
  });
});

describe('a journal', () => {
  const open = (path, format) => new Journal(path, schema, { migrations, ...format });

  test.each(VERSIONS)('opens at version %i, and goes on at the latest with its unknown fields', (version, entry) => {
    const { path, read } = fileWith(`${lines({ version }, { inner: 1, ...entry })}{"torn`);
    open(path).append([{ names: ['bob'] }]);
    const entries = [{ inner: 1, names: ['ada'] }, { names: ['bob'] }];
    expect(open(path).read()).toEqual(entries);
    expect(read()).toBe(lines({ version: 3 }, ...entries));
  });

  test('without a first line for its version is at version 1', () => {
    expect(open(fileWith(lines({ who: 'ada' })).path).read()).toEqual([{ names: ['ada'] }]);
  });

  test.each([
    [`${lines({ version: 4 })}{"torn`, 'was written by a newer crew'],
    [lines({ version: 3 }, { names: [] }, { names: 7 }), 'Line 3 of'],
    [`${lines({ version: 1 })}{"who\n`, 'Line 2 of'],
  ])('is refused as %j, and left alone', (text, cause) => {
    const { path, read } = fileWith(text);
    expect(() => open(path).read()).toThrow(cause);
    expect(read()).toBe(text);
  });

  test('that is disposable passes over damaged lines', () => {
    const { path } = fileWith(`${lines({ version: 3 }, null)}{"na\n${lines({ names: [] })}`);
    expect(open(path, { isDisposable: true }).read()).toEqual([{ names: [] }]);
  });
});
