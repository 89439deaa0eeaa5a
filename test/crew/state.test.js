import { expect, test } from 'vitest';
import { judge } from '../../src/crew/state.ts';

const hook = (state, isFresh) => ({ state, isFresh });

test.each([
  ['no evidence', {}, 'unknown'],
  ['no evidence yet', { isStarting: true }, 'starting'],
  ['a report against a hook', { status: { state: 'idle' }, hook: hook('working', true) }, 'idle'],
  ['a fresh hook against the screen', { hook: hook('working', true), screen: { state: 'idle' } }, 'working'],
  ['a turn interrupted with no hook', { hook: hook('working', false), screen: { state: 'idle' } }, 'idle'],
  ['a spinner that is not recognised', { hook: hook('working', false) }, 'unknown'],
  ['a dialog answered with no hook', { hook: hook('blocked', false), screen: { state: 'working' } }, 'working'],
  ['an exit', { exit: { code: 0, signal: 9 }, status: { state: 'working' } }, 'exited'],
])('%s', (_, evidence, state) => {
  expect(judge(evidence).state).toBe(state);
});
