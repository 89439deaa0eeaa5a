import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allowsHost, entriesOf, NO_ACCESS, parseEntry, withEntries } from '../../src/project/sandbox/access.ts';
import { seeded } from '../support/arbitraries.js';

test.each([
  ['GitHub.com', 'hosts', 'github.com'],
  [' https://github.com/a/b\r\n', 'hosts', 'github.com'],
  ['*.example.com:8443', 'hosts', '*.example.com:8443'],
  ['5432', 'ports', 5432],
  ['LOCALHOST:5432', 'ports', 5432],
  ['postgres://127.0.0.1:5432/app', 'ports', 5432],
  ['postgres://app:secret@localhost:5432/app', 'ports', 5432],
  ['[::1]:6379', 'ports', 6379],
  ['~/my data', 'folders', '~/my data'],
  ['read:../data', 'readOnly', '../data'],
  ['env:GH_TOKEN', 'variables', 'GH_TOKEN'],
])('%j is kept under %s', (entry, key, value) => {
  expect(parseEntry(entry)).toEqual([key, value]);
});

test.each(['', '*', 'localhost', '127.0.0.1', 'localhost:70000', '70000', '0', 'a.com:70000', 'env:A B', 'read:data'])(
  '%j is refused, with the forms that there are',
  (entry) => {
    expect(() => parseEntry(entry)).toThrow('localhost:PORT');
  },
);

test('an entry as the card shows it means the same as the one that was given', () => {
  const parts = ['a', 'B', '.', '*.', ':', '80', '/', '~', 'read:', 'env:', 'localhost', 'http://', '@', '-', ' '];
  const given = fc.array(fc.constantFrom(...parts), { maxLength: 6 }).map((each) => each.join(''));
  const property = fc.property(given, (entry) => {
    let access;
    try {
      access = withEntries(NO_ACCESS, [entry]);
    } catch (error) {
      return void expect(error.message).toContain('not something to allow');
    }
    expect(withEntries(NO_ACCESS, entriesOf(access))).toEqual(access);
  });
  fc.assert(property, seeded(3000));
});

test.each([
  ['example.com', 443, true],
  ['sub.example.com', 443, false],
  ['a.b.wild.org', 80, true],
  ['notwild.org', 443, false],
  ['port.net', 8443, true],
  ['port.net', 443, false],
])('%s:%d is allowed: %s', (host, port, isAllowed) => {
  expect(allowsHost({ hosts: ['Example.com', '*.wild.org', 'port.net:8443'] }, host, port)).toBe(isAllowed);
});
