import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StatusRecords } from '../../src/pty/status.ts';
import { seeded } from '../support/arbitraries.js';

function after(...reports) {
  const records = new StatusRecords();
  for (const report of reports) records.apply(report);
  return records.current;
}

test('keys come in any order, and the message is base64', () => {
  expect(after(`msg=${btoa('run it?')}:kind=permission:state=blocked`)).toEqual({
    state: 'blocked',
    kind: 'permission',
    message: 'run it?',
  });
});

test('a question anywhere blocks the program, and clearing removes a whole branch', () => {
  const reports = ['state=idle', 'state=blocked:id=startup/trust', 'state=working:id=startup2'];
  expect(after(...reports).state).toBe('blocked');
  expect(after(...reports, 'state=clear:id=startup').state).toBe('idle');
  expect(after(...reports, 'state=clear')).toBeUndefined();
});

test('an unknown state or an oversized report changes nothing', () => {
  expect(after('state=idle', 'state=sleepy', 'app=x', `state=working:msg=${'A'.repeat(4096)}`).state).toBe('idle');
});

test('whatever came before, a clear and a report decide the state', () => {
  const pair = fc.tuple(
    fc.constantFrom('state', 'id', 'msg', ''),
    fc.oneof(fc.string(), fc.constantFrom('blocked', 'clear', 'a/b')),
  );
  const report = fc.array(pair).map((pairs) => pairs.map((entry) => entry.join('=')).join(':'));
  fc.assert(
    fc.property(fc.array(report), (reports) => after(...reports, 'state=clear', 'state=done').state === 'done'),
    seeded(300),
  );
});
