import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Loops } from '../../src/crew/mail/loops.ts';
import { parseVerb, VERBS } from '../../src/crew/roles/verbs.ts';
import { roleInPrompt } from '../../src/crew/roles/wording.ts';
import { CrewError } from '../../src/protocol/errors.ts';
import { seeded } from '../support/arbitraries.js';

test('only a first word in capitals makes a verb', () => {
  for (const text of ['Assign it', 'ASSIGNMENTS are due', 'see\nASSIGN x', 'PING-PONG'])
    expect(parseVerb(text)).toBeUndefined();
  expect(Object.keys(VERBS)).toHaveLength(12);
});

test('fields may be in any case, and files may be a list', () => {
  const verb = parseVerb('\nASSIGN: fix it\nFiles:\n- a.ts\n- b c.ts\nmax-iter: 3\nNote: prose');
  expect([verb.text, Object.fromEntries(verb.fields)]).toEqual([
    'fix it\nNote: prose',
    { FILES: ',a.ts,b c.ts', 'MAX-ITER': '3' },
  ]);
  expect(parseVerb('STATUS iter 2: tests fail')).toMatchObject({ outcome: 'ITER', iteration: 2, text: 'tests fail' });
  expect(parseVerb('RESULT DONE\nEVIDENCE: 12 passed')).toMatchObject({ outcome: 'DONE', text: '12 passed' });
});

test.each([
  ['STATUS', 'one of ACK, REJECT, ITER'],
  ['STATUS ITER x', 'number'],
  ['RESULT DONE', 'evidence'],
  ['VERDICT PAS ok', 'Did you mean "PASS"'],
  ['ASSIGN x\nFILES: a\nFILES: b', 'twice'],
])('%j is malformed', (text, cause) => {
  expect(() => parseVerb(text)).toThrow(cause);
});

test('any text is plain, a verb, or refused with a sentence', () => {
  const piece = fc.oneof(
    fc.constantFrom(...Object.keys(VERBS), 'ITER', 'DONE', 'FILES:', 'ID:', ' ', '\n', '- ', '7'),
    fc.string(),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    try {
      const verb = parseVerb(pieces.join(''));
      return !verb || pieces.join('').trimStart().startsWith(verb.name);
    } catch (error) {
      return error instanceof CrewError;
    }
  });
  fc.assert(property, seeded(2000));
});

test.each([
  ['Stop crew.', 'none'],
  ['/crew qa', 'tester'],
  ['Coordinate this: we need search', 'coordinator'],
  ['you take orders from the other session', 'worker'],
  ['You test what the others build', 'tester'],
  ['stop working on the parser and fix the lexer', undefined],
  ['the coordinate system is wrong', undefined],
])('the words %j mean %s', (prompt, role) => {
  expect(roleInPrompt(prompt)).toBe(role);
});

test('only quick replies back and forth are a loop', () => {
  const pausedAfter = (count, gapMs, alternates) => {
    const loops = new Loops();
    for (let n = 0; n < count; n++) loops.note(...(alternates && n % 2 ? ['b', 'a'] : ['a', 'b']), n * gapMs);
    return loops.holds({ from: 'b', to: 'a' });
  };
  expect([
    pausedAfter(20, 1000, true),
    pausedAfter(21, 1000, true),
    pausedAfter(99, 20_000, true),
    pausedAfter(99, 1, false),
  ]).toEqual([false, true, false, false]);
});
