import { expect, test } from 'vitest';
import { Loops } from '../../src/crew/mail/loops.ts';

function pausedAfter(laps, route) {
  const loops = new Loops();
  for (let lap = 0; lap < laps; lap++) for (const [from, to] of route) loops.note(from, to, lap);
  return [...loops.paused.keys()];
}

test('a ring is paused like a pair, and a stream in one direction is not', () => {
  expect(pausedAfter(10, ['ab', 'ba'])).toEqual([]);
  expect(pausedAfter(11, ['ab', 'ba'])).toEqual(['a ⇄ b']);
  expect(pausedAfter(21, ['ab', 'bc', 'ca'])).toEqual(['a ⇄ b', 'b ⇄ c', 'a ⇄ c']);
  expect(pausedAfter(100, ['ab', 'bc', 'da'])).toEqual([]);
});
