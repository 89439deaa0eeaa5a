import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import cmdShim from 'cmd-shim';
import fc from 'fast-check';
import { argsToCommandLine } from 'node-pty/lib/windowsPtyAgent.js';
import { expect, test } from 'vitest';
import { serverAddress } from '../../src/base/paths.ts';
import { splitWindowsCommand } from '../../src/base/windows/command-line.ts';
import { resolveWindowsProgram } from '../../src/base/windows/launcher.ts';
import { seeded } from '../support/arbitraries.js';

test.each([
  [String.raw`"C:\Program Files\x.exe" a  "b c"`, [String.raw`C:\Program Files\x.exe`, 'a', 'b c']],
  [String.raw`a\\\b d"e f"g h`, [String.raw`a\\\b`, 'de fg', 'h']],
  [String.raw`a\\\"b c`, [String.raw`a\"b`, 'c']],
  [String.raw`a\\\\"b c" d`, [String.raw`a\\b c`, 'd']],
  ['"a""b" "" %HOME% "x & y"', ['a"b', '', '%HOME%', 'x & y']],
])('%s', (line, words) => {
  expect(splitWindowsCommand(line)).toEqual(words);
});

test('operators and open quotes are refused', () => {
  for (const line of ['a & b', 'a|b', 'a > f', '"a']) expect(() => splitWindowsCommand(line)).toThrow(/operator|quote/);
});

test('splitting undoes the quoting that node-pty gives arguments', () => {
  const word = fc.stringMatching(/^[a-c][a-c %"\\]{0,8}$/);
  fc.assert(
    fc.property(
      fc.array(word),
      (args) => void expect(splitWindowsCommand(argsToCommandLine('x', args))).toEqual(['x', ...args]),
    ),
    seeded(500),
  );
});

test('a pipe is named after the crew, in any letter case', () => {
  expect(serverAddress('C:\\Repo\\.git\\crew', 'win32')).toMatch(/^\\\\\.\\pipe\\crew-\w+$/);
  expect(serverAddress('C:\\Repo', 'win32')).toBe(serverAddress('c:\\repo', 'win32'));
  expect(serverAddress('C:\\Repo', 'win32')).not.toBe(serverAddress('C:\\Other', 'win32'));
});

/** The launcher that npm itself writes for a target. */
async function shimFor(target, content) {
  const dir = mkdtempSync(join(tmpdir(), 'crew-shim-'));
  writeFileSync(join(dir, target), content);
  await cmdShim(join(dir, target), join(dir, 'tool'));
  const text = readFileSync(join(dir, 'tool.cmd'), 'utf8');
  rmSync(dir, { recursive: true });
  return text;
}

const resolveIn = (files, name = 'tool') =>
  resolveWindowsProgram(name, 'C:\\npm;C:\\node', 'C:\\work', {
    exists: (path) => path in files,
    read: (path) => files[path],
  });

test("npm's launchers run through their interpreter, preferring one beside them", async () => {
  const files = {
    'C:\\npm\\tool.cmd': await shimFor('cli.js', '#!/usr/bin/env node --no-warnings\n'),
    'C:\\node\\node.exe': '',
  };
  expect(resolveIn(files)).toEqual(['C:\\node\\node.exe', '--no-warnings', 'C:\\npm\\cli.js']);
  expect(resolveIn({ ...files, 'C:\\npm\\node.exe': '' })[0]).toBe('C:\\npm\\node.exe');
  expect(resolveIn({ 'C:\\npm\\tool.cmd': await shimFor('real.exe', 'MZ') })).toEqual(['C:\\npm\\real.exe']);
  expect([resolveIn({ 'C:\\node\\tool.exe': '' }), resolveIn({})]).toEqual([['C:\\node\\tool.exe'], undefined]);
});

test('anything that needs a shell is refused', async () => {
  const changed = `${await shimFor('cli.js', '#!/usr/bin/env node\n')}echo more\r\n`;
  expect(() => resolveIn({ 'C:\\npm\\tool.cmd': changed })).toThrow('not a launcher as npm writes it');
  for (const file of ['tool.bat', 'tool.ps1', 'tool'])
    expect(() => resolveIn({ [`C:\\npm\\${file}`]: '' })).toThrow('a script');
  expect(() => resolveIn({ 'C:\\node\\cmd.exe': '' }, 'cmd')).toThrow('a shell');
});
