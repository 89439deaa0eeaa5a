import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { gemini } from '../../src/clients/gemini/gemini.ts';
import { StateTracker } from '../../src/crew/state-tracker.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Gemini CLI has taken a prompt. The function returned gives it a title, and tells its state some time later. */
function prompted() {
  const pane = Object.assign(new EventEmitter(), { view: { title: '◇ Ready', lines: [] }, foreground: ['gemini'] });
  const tracker = new StateTracker(pane, gemini, new Map(), () => {});
  tracker.takeHook({ state: 'working', startsTurn: true });
  return (title, ms) => {
    pane.view.title = title;
    tracker.read();
    vi.advanceTimersByTime(ms);
    return tracker.read().state;
  };
}

test('a screen that is slow to show a new turn does not end it, and one that has shown it does', () => {
  const after = prompted();
  expect([after('◇ Ready', 5000), after('✦ Working', 1000), after('◇ Ready', 0)]).toEqual([
    'working',
    'working',
    'idle',
  ]);
});

test('a dialog at the start of a turn shows within a second', () => {
  expect(prompted()('✋ Action Required', 1000)).toBe('blocked');
});

test('a turn that never shows is over after ten seconds', () => {
  expect(prompted()('◇ Ready', 10_000)).toBe('idle');
});
