import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalizeKey } from '../../src/protocol/key-names.ts';
import { seeded } from '../support/arbitraries.js';
import { parseCommand } from '../support/commands.js';

test.each([
  [['summon', 'a', 'hi', '--client=codex'], { name: 'a', message: 'hi', client: 'codex' }],
  [['summon', 'a', '--', 'ls', '--json', '--'], { name: 'a', command: ['ls', '--json', '--'] }],
  [['message', 'a', '- a list\n- of two'], { target: 'a', message: '- a list\n- of two' }],
  [['message', '--wait', 'a', '--', '--help'], { target: 'a', message: '--help', wait: true }],
  [['screen', 'a', '-n5', '--no-trim'], { name: 'a', lines: 5, noTrim: true }],
  [['wait', 'a', '--state', 'IDLE', '--timeout', '0.5'], { name: 'a', state: 'idle', timeout: 0.5 }],
  [['mission', '--json', 'set', '-'], { value: '-' }],
])('%j', (words, args) => {
  expect(parseCommand(words).args).toEqual(args);
});

test.each([
  [['sumon'], 'Did you mean "summon"?'],
  [['constructor'], 'no command'],
  [['summon', 'a', '--clint', 'x'], 'Did you mean "--client"?'],
  [['summon', 'a', '--client', '--json'], 'needs a value'],
  [['message', 'a', 'two', 'words'], 'quotes'],
  [['wait', 'a', '--timeout', '-1'], 'a number from 0 up'],
  [['wait', 'a', '--state', 'dozing'], 'starting, idle'],
])('%j is refused', (words, cause) => {
  expect(() => parseCommand(words)).toThrow(cause);
});

test('any text after -- is the message, unchanged', () => {
  fc.assert(
    fc.property(fc.string(), (text) => parseCommand(['message', 'a', '--', text]).args.message === text),
    seeded(300),
  );
});

test('a key has one name, however it is spelt', () => {
  expect(['Ctrl+B', 'ctrl-b', 'C-b', 'Control + b'].map(normalizeKey)).toEqual(Array(4).fill('ctrl+b'));
  expect(['Shift+Alt+F2', 'Esc', 'shift+g', '+', 'ctrl++', 'hyper+x', 'f13'].map(normalizeKey)).toEqual([
    'alt+shift+f2',
    'escape',
    'G',
    '+',
    'ctrl++',
    undefined,
    undefined,
  ]);
});
