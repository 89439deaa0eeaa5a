import { expect, test } from 'vitest';
import { InputGuard } from '../../src/pty/input-guard.ts';

function setUp() {
  const written = [];
  const guard = new InputGuard((bytes) => written.push(bytes.toString()));
  return { guard, written, input: (text, effect = 'edit') => guard.input(Buffer.from(text), effect) };
}

test('keys during a delivery follow it in order, as a draft, even if it fails', async () => {
  const { guard, written, input } = setUp();
  const delivery = guard.hold(async (write) => {
    write('paste');
    input('a');
    input('click', 'none');
    input('b');
    await expect(guard.hold(async () => {})).rejects.toThrow('Another delivery');
    write('enter');
    throw new Error('fault');
  });
  await expect(delivery).rejects.toThrow('fault');
  expect(written).toEqual(['paste', 'enter', 'a', 'click', 'b']);
  expect(guard.hasDraft).toBe(true);
});

test('at most 256 actions and 1 MiB are deferred', async () => {
  const { guard, written, input } = setUp();
  await guard.hold(async () => expect(Array.from({ length: 257 }, () => input('k')).indexOf(false)).toBe(256));
  expect(written).toHaveLength(256);
  await guard.hold(async () => expect([input('x'.repeat(1024 * 1024)), input('y')]).toEqual([true, false]));
});
