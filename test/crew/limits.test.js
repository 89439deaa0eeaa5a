import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { codex } from '../../src/clients/codex/codex.ts';
import { PROGRAM } from '../../src/clients/programs.ts';
import { limitIn } from '../../src/crew/limits/limit.ts';
import { LimitTracker } from '../../src/crew/limits/limit-tracker.ts';
import { DAY, HOUR, MINUTE } from '../../src/crew/limits/reset-time.ts';

const NOW = Date.parse('2027-01-02T09:00:00Z');
beforeEach(() => vi.useFakeTimers({ now: NOW }));
afterEach(() => vi.useRealTimers());

test.each([
  ['exceeded retry limit, last status: 429 Too Many Requests', true],
  ['You have exhausted your daily quota on this model.', true],
  ['You’ve hit your usage limit. Visit the site to purchase more credits or try again later.', true],
  ['You exceeded your current quota, please check your plan and billing details. Please retry in 34s.', true],
  ['You exceeded your current quota, please check your plan and billing details.', false],
  ['Quota exceeded for metric: requests, limit: 0. Please retry in 34s.', false],
  ['429: Request too large for the model on tokens per min.', false],
  ["You've hit your monthly spend limit.", false],
  ['You have reached your specified API usage limits. You will regain access on 2027-02-01 at 00:00 UTC.', false],
  ['Context limit reached', false],
  ['Disk quota exceeded', false],
  ['prompt is too long: 200,429 tokens', false],
  ['Overloaded. Try again in 5 seconds.', false],
])('waiting cures %j: %s', (text, isLimit) => {
  expect(Boolean(limitIn({ text }))).toBe(isLimit);
});

test("the client's own verdict outranks the words", () => {
  expect(limitIn({ text: 'Unknown field "rate_limit"', isLimit: false })).toBeUndefined();
  expect(limitIn({ text: 'Slow down', isLimit: true, resetsAt: NOW + 5 }).reset.at).toBe(NOW + 5);
});

/** A keeper whose member's readings are given by the test, so that hours can pass at once. */
function keep(adapter = PROGRAM, transcript = undefined) {
  const kept = { goneOnAt: [] };
  const emit = (event) => event === 'limitOver' && kept.goneOnAt.push(Date.now());
  const member = { adapter, pane: {}, entry: { transcript }, env: { TZ: 'UTC' }, info: { since: Date.now() }, emit };
  let own;
  const review = () => Object.assign(kept, { reading: keeper.review(own) }).reading;
  const keeper = new LimitTracker(member, review);
  const reads = (reading) => {
    own = reading;
    return review();
  };
  const fails = (detail) => {
    reads({ state: 'working' });
    return reads({ state: 'idle', outcome: 'failed', detail });
  };
  return Object.assign(kept, { keeper, reads, fails });
}

test('a limit outlasts idle reports and dialogs, and ends once, when its minute is over', () => {
  const kept = keep();
  const limited = { state: 'limited', resetsAt: NOW + 2 * HOUR };
  expect(kept.fails('Usage limit reached, resets 11am')).toMatchObject(limited);
  expect(kept.reads({ state: 'blocked' }).state).toBe('blocked');
  expect(kept.reads({ state: 'idle' })).toMatchObject(limited);
  vi.advanceTimersByTime(DAY);
  expect(kept.goneOnAt).toEqual([NOW + 2 * HOUR + MINUTE]);
  expect(kept.reading).toEqual({ state: 'idle' });
  expect(vi.getTimerCount()).toBe(0);
});

test('a reset that passes while the machine sleeps is noticed soon after it wakes', () => {
  const kept = keep();
  kept.fails('Rate limit. Try again in 5 hours.');
  vi.setSystemTime(NOW + 6 * HOUR);
  vi.advanceTimersByTime(10_000);
  expect(kept.goneOnAt).toHaveLength(1);
});

test.each(['working', 'exited'])('%s ends a limit, and leaves no timer', (state) => {
  const kept = keep();
  kept.fails('Rate limit. Try again in 5 hours.');
  expect(kept.reads({ state })).toEqual({ state });
  expect(vi.getTimerCount()).toBe(0);
});

test.each([
  ['no time', '429', 60],
  ['a time that is always near', '429. Try again in 6 seconds.', 6],
])('with %s the pause grows, and after a day the turn has failed', (_, text, firstSeconds) => {
  const kept = keep();
  const pauses = [];
  while (kept.fails(text).state === 'limited' && pauses.length < 100) {
    const from = Date.now();
    vi.runAllTimers();
    pauses.push((kept.goneOnAt.at(-1) - from) / 1000);
  }
  expect(pauses.slice(0, 8)).toEqual([firstSeconds, 120, 240, 480, 960, 1920, 3600, 3600]);
  expect(Date.now() - NOW).toBeGreaterThan(DAY);
  expect(kept.reading).toEqual({ state: 'idle', outcome: 'failed', detail: text });

  kept.keeper.noteProgress();
  kept.fails(text);
  vi.advanceTimersByTime(firstSeconds * 1000);
  expect(kept.goneOnAt).toHaveLength(pauses.length + 1);
});

test('a failed turn counts as work until its reason is in the transcript, but not for long', () => {
  const dir = mkdtempSync(join(tmpdir(), 'crew-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const path = join(dir, 'transcript.jsonl');
  const kept = keep(codex, path);
  expect(kept.fails().state).toBe('working');
  const error = { message: 'Try again in 1 hour.', codex_error_info: 'usage_limit_exceeded' };
  const record = JSON.stringify({ timestamp: new Date(), payload: { type: 'task_complete', error } });
  writeFileSync(path, `${'x'.repeat(500_000)}\n${record}\n{"torn`);
  vi.advanceTimersByTime(100);
  expect(kept.reading.state).toBe('limited');

  kept.keeper.moveOn();
  kept.fails('Another error');
  vi.advanceTimersByTime(1100);
  expect(kept.reading).toEqual({ state: 'idle', outcome: 'failed', detail: 'Another error' });
});
