import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

test('history that is read in the middle of a flood has each line once, in order', async () => {
  const box = new Sandbox();
  await box.crew('summon', 'flood', '--', 'seq', '-f', '%.0f', '1', '2000000000');
  await box.crew('wait', 'flood', '--text', '\\d{6}');
  for (let look = 0; look < 4; look++) {
    // The last line may be half written.
    const numbers = (await box.crew('screen', 'flood', '--all')).trim().split('\n').slice(0, -1).map(Number);
    expect(numbers.length).toBeGreaterThanOrEqual(9999);
    expect(numbers.findIndex((number, index) => number !== numbers[0] + index)).toBe(-1);
  }
});
