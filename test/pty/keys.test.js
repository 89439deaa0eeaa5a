import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { encodeKey } from '../../src/pty/encode-key.ts';
import { InputDecoder } from '../../src/pty/input-decoder.ts';
import { keyNamed } from '../../src/pty/keys.ts';
import { encodeMouse } from '../../src/pty/mouse.ts';
import { cut, seeded } from '../support/arbitraries.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** The events for these reads, with neighbouring text joined. */
function decode(...reads) {
  const events = [];
  const decoder = new InputDecoder((event) => {
    if (event.type === 'text' && events.at(-1)?.type === 'text') events.at(-1).text += event.text;
    else events.push(event);
  });
  for (const read of reads) decoder.write(Buffer.from(read));
  vi.runAllTimers();
  return events;
}
const names = (...reads) => decode(...reads).map((event) => event.name ?? event.text);

const ENCODINGS = {
  f1: ['\x1bOP', '\x1b[11~', '\x1b[P', '\x1b[[A', '\x1b[1;1P', '\x1b[1;129P'],
  f3: ['\x1bOR', '\x1b[13~'],
  f12: ['\x1b[24~', '\x1b[24;1:1~'],
  'shift+f2': ['\x1b[1;2Q', '\x1bO2Q', '\x1b[12;2~'],
  'shift+f3': ['\x1b[1;2R', '\x1b[13;2~', '\x1b[25~'],
  'ctrl+\\': ['\x1c', '\x1b[92;5u', '\x1b[27;5;92~'],
  'ctrl+c': ['\x03', '\x1b[99;5u', '\x1b[99;69u', '\x1b[1089::99;5u', '\x1b[27;5;99~'],
  'shift+enter': ['\x1b[13;2u', '\x1b[27;2;13~'],
  enter: ['\r', '\x1b[13u', '\x1b[57414u', '\x1bOM'],
  'alt+b': ['\x1bb', '\x1b[98;3u'],
  'alt+left': ['\x1b[1;3D', '\x1b\x1b[D'],
  'shift+tab': ['\x1b[Z', '\x1b[9;2u'],
  up: ['\x1b[A', '\x1bOA'],
  escape: ['\x1b[27u'],
  A: ['A', '\x1b[27;2;65~', '\x1b[97:65;2u'],
};

test.each(Object.entries(ENCODINGS))('every encoding of %s is that key, however it is split', (name, encodings) => {
  for (const encoding of encodings) {
    for (let at = 0; at < encoding.length; at++)
      expect(names(encoding.slice(0, at), encoding.slice(at))).toEqual([name]);
  }
});

test('a lone Esc is a key within 50 ms, and two are two', () => {
  const events = [];
  new InputDecoder((event) => events.push(event.name)).write(Buffer.from('\x1b'));
  vi.advanceTimersByTime(45);
  expect(events).toEqual(['escape']);
  expect(names('\x1b\x1b')).toEqual(['escape', 'escape']);
});

test('replies, key releases and lone modifiers are not typing', () => {
  expect(decode('\x1b[?62;c\x1b[?1u\x1b[?2026;2$y\x1bP>|kitty\x1b\\\x1b[97;1:3u\x1b[57441;2u\x1b[12;40R')).toEqual([]);
  expect(decode('\x1b]11;rgb:ff/ff/ff\x07')).toEqual([{ type: 'colour', slot: '11', value: 'rgb:ff/ff/ff' }]);
});

test('a paste is one event, whatever keys it seems to hold', () => {
  expect(decode('\x1b[200~a\r\x1b[24~q\x1b[20', '1~b')).toEqual([
    { type: 'paste', text: 'a\r\x1b[24~q' },
    { type: 'text', text: 'b' },
  ]);
  expect(decode('\x1b[200~never ended')).toEqual([{ type: 'paste', text: 'never ended' }]);
});

test('the events do not depend on where reads end', () => {
  const others = ['é日😀', '\x1b[<0;3;4M', '\x1b[M #$', '\x1b[I', '\x1b[200~x\x1b[201~', '\x1b]10;rgb:0/0/0\x1b\\'];
  const input = fc
    .array(fc.constantFrom(...Object.values(ENCODINGS).flat(), ...others))
    .map((parts) => Buffer.from(parts.join('')));
  const property = fc.property(input, fc.array(fc.nat()), (bytes, places) => {
    expect(decode(...cut(bytes, places))).toEqual(decode(bytes));
  });
  fc.assert(property, seeded(500));
});

test('noise never throws or leaves the decoder stuck', () => {
  const noise = fc.array(
    fc.oneof(fc.constantFrom(...'\x1b\x1b[[]OP;:0129u~M<$'), fc.string({ unit: 'binary', maxLength: 2 })),
    { size: 'medium' },
  );
  const property = fc.property(noise, (parts) => {
    const events = [];
    const decoder = new InputDecoder((event) => events.push(event));
    decoder.write(Buffer.from(parts.join('')));
    vi.runAllTimers();
    decoder.write(Buffer.from('\x1b[24~'));
    expect(events.at(-1).name).toBe('f12');
  });
  fc.assert(property, seeded(1000));
});

const modes = (change) => ({ kitty: 0, modifyOtherKeys: 0, applicationCursor: false, ...change });

test.each([
  ['shift+enter', '\n', '\x1b[27;2;13~', '\x1b[13;2u'],
  ['enter', '\r', '\r', '\r'],
  ['escape', '\x1b', '\x1b', '\x1b[27u'],
  ['ctrl+c', '\x03', '\x1b[27;5;99~', '\x1b[99;5u'],
  ['alt+b', '\x1bb', '\x1b[27;3;98~', '\x1b[98;3u'],
  ['shift+tab', '\x1b[Z', '\x1b[Z', '\x1b[9;2u'],
  ['ctrl+space', '\0', '\x1b[27;5;32~', '\x1b[32;5u'],
  ['f3', '\x1bOR', '\x1bOR', '\x1b[13~'],
  ['ctrl+left', '\x1b[1;5D', '\x1b[1;5D', '\x1b[1;5D'],
  ['delete', '\x1b[3~', '\x1b[3~', '\x1b[3~'],
])('%s is sent as the program asked for it', (name, legacy, otherKeys, kitty) => {
  const sent = [{}, { modifyOtherKeys: 2 }, { kitty: 1 }].map((change) => encodeKey(keyNamed(name), modes(change)));
  expect(sent).toEqual([legacy, otherKeys, kitty]);
});

test('every control byte reaches a plain program unchanged', () => {
  for (const code of [...Array(32).keys(), 127]) {
    const byte = String.fromCharCode(code);
    expect(encodeKey(decode(byte)[0], modes())).toBe(byte);
  }
});

test('a key survives encoding and decoding in the extended forms', () => {
  const code = fc.constantFrom(
    'a',
    '/',
    'enter',
    'tab',
    'space',
    'backspace',
    'up',
    'home',
    'pagedown',
    'f1',
    'f3',
    'f7',
  );
  const mods = fc.constantFrom('ctrl+', 'alt+', 'ctrl+alt+', 'ctrl+shift+', 'super+');
  const form = fc.constantFrom({ kitty: 1 }, { kitty: 31 }, { modifyOtherKeys: 2 });
  const property = fc.property(mods, code, form, (prefix, key, change) => {
    expect(names(encodeKey(keyNamed(prefix + key), modes(change)))).toEqual([prefix + key]);
  });
  fc.assert(property, seeded(300));
});

test('a program gets only the mouse events that it asked for, in its encoding', () => {
  const [press, drag, hover] = decode('\x1b[<0;3;4M\x1b[<32;3;4M\x1b[<35;3;4M');
  const sent = (tracking) => [press, drag, hover].map((event) => encodeMouse(event, tracking, true).toString());
  expect(sent('vt200')).toEqual(['\x1b[<0;3;4M', '', '']);
  expect(sent('drag')).toEqual(['\x1b[<0;3;4M', '\x1b[<32;3;4M', '']);
  expect(sent('any')[2]).toBe('\x1b[<35;3;4M');
  expect(encodeMouse(press, 'vt200', false).toString()).toBe('\x1b[M #$');
});
