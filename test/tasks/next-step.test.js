import fc from 'fast-check';
import { expect, test } from 'vitest';
import { STATES } from '../../src/protocol/members.ts';
import { nextStep } from '../../src/tasks/runner/next-step.ts';
import { seeded } from '../support/arbitraries.js';

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const seats = fc.record({
  member: fc.constantFrom(...STATES, 'absent', 'stopped'),
  isBriefed: fc.boolean(),
  isReceiving: fc.boolean(),
  hasFeedback: fc.boolean(),
  reminder: maybe(fc.record({ dueInMs: fc.integer({ min: 0, max: 2 }), sent: fc.integer({ min: 0, max: 3 }) })),
  deadlineInMs: maybe(fc.integer({ min: -1, max: 2 })),
});
const holds = (check) => fc.assert(fc.property(seats, check), seeded(1000));
const URGING = ['remind', 'stop: idle', 'stop: overdue'];

test('nothing is sent to a member that is not running', () =>
  holds((seat) => {
    if (['absent', 'stopped', 'exited'].includes(seat.member))
      expect(['brief', 'pass on feedback', ...URGING]).not.toContain(nextStep({ is: 'working', seat }));
  }));

test('a member is not blamed before it has its brief and its feedback, nor while it waits for the person or a limit', () =>
  holds((seat) => {
    if (!seat.isBriefed || seat.hasFeedback || ['blocked', 'limited'].includes(seat.member))
      expect(URGING).not.toContain(nextStep({ is: 'working', seat }));
    expect(['remind', 'stop: idle']).not.toContain(nextStep({ is: 'asking', seat }));
  }));

test('a timed wait ends', () =>
  holds((seat) => {
    expect(nextStep({ is: 'working', seat }).ms ?? 1).toBeGreaterThan(0);
  }));

test('an idle member is reminded twice, and then the work stops', () => {
  const after = (sent) =>
    nextStep({ is: 'working', seat: { member: 'idle', isBriefed: true, reminder: { dueInMs: 0, sent } } });
  expect([0, 1, 2].map(after)).toEqual(['remind', 'remind', 'stop: idle']);
});

test("a gate waits for the end of its worker's turn", () => {
  const steps = ['working', 'blocked', 'idle', 'absent'].map((worker) => nextStep({ is: 'gating', worker }));
  expect(steps).toEqual([{}, {}, 'settle', 'settle']);
});
