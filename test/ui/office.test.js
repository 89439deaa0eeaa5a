import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { takeTyping } from '../../src/ui/actions.ts';
import { openOffice } from '../../src/ui/office/page.ts';
import { createViewStore } from '../../src/ui/store.ts';
import { widthOf } from '../../src/ui/surface.ts';
import { View } from '../../src/ui/view.ts';
import { seeded } from '../support/arbitraries.js';

const stage = (persona, rung, state) => ({ persona, rung, state, result: null });
const RUN = {
  ...{ id: '1', request: 'Add sign-in', mode: 'feature', status: 'halted', note: 'qa wrote nothing.' },
  ...{ members: ['m0'], iteration: 2, maxIterations: 3 },
  stages: [stage('planner', 'PLAN', 'done'), stage('qa', 'QA', 'running')],
  issues: ['low', 'critical'].map((severity) => ({ persona: 'qa', severity, title: `A ${severity} fault` })),
};

function office({ cols = 160, rows = 45, count = 2, runs = [RUN] } = {}) {
  const members = Array.from({ length: count }, (_, at) => ({ name: `m${at}`, state: 'idle', persona: 'qa' }));
  const snapshot = { name: 'atlas', members, runs, tasks: [], needs: [], messages: [], settings: { keys: {} } };
  const host = {
    persona: (name) => (name === 'qa' ? { name, room: 'qa-lab' } : undefined),
    watchOffice: () => ({ events: [], outside: [], commands: [] }),
    holdInput() {},
    request: vi.fn(),
    perform: vi.fn(async (name) => (name === 'do' ? { out: 'Started.' } : { value: [{ name: 'debug', about: '' }] })),
  };
  const view = new View(createViewStore({ size: { cols, rows }, snapshot }), host);
  onTestFinished(() => view.dispose());
  openOffice(view);
  const surfaces = () => view.state.dialog.page.surfaces();
  const lines = () => surfaces().flatMap(({ drawing }) => drawing.lines);
  const text = () =>
    lines()
      .map((spans) => spans.map((span) => span.text).join(''))
      .join('\n');
  const press = (...keys) => {
    for (const name of keys) takeTyping(view, name.length > 1 ? { type: 'key', name } : { type: 'text', text: name });
  };
  return { view, host, surfaces, text, press };
}

test.each([
  [160, 45],
  [80, 24],
  [50, 24],
])('a run and 40 members fit in %i×%i', (cols, rows) => {
  const { text, surfaces, press } = office({
    cols,
    rows,
    count: 40,
    runs: [{ ...RUN, id: '0', request: 'Older' }, RUN],
  });
  for (const part of ['✓ PLAN', '■ QA', 'Add sign-in', 'iteration 2/3', 'qa wrote nothing.', 'A critical fault'])
    expect(text()).toContain(part);
  for (const { rect, drawing } of surfaces()) {
    expect(rect.y + rect.rows).toBeLessThanOrEqual(rows);
    expect(Math.max(...drawing.lines.map(widthOf))).toBeLessThanOrEqual(rect.cols);
  }
  press('left', '[');
  expect(text()).toMatch(/│.*○ m39/);
  expect(text()).toContain('Older');
});

test('the parts cover a window of any size exactly', () => {
  const integer = (min, max) => fc.integer({ min, max });
  const window = fc.record({ cols: integer(30, 240), rows: integer(8, 70), count: integer(0, 128) });
  const property = fc.property(window, (options) => {
    const rects = office(options)
      .surfaces()
      .map(({ rect }) => rect);
    expect(rects.every(({ cols, rows }) => cols > 0 && rows > 0)).toBe(true);
    expect(rects.reduce((sum, { cols, rows }) => sum + cols * rows, 0)).toBe(options.cols * options.rows);
  });
  fc.assert(property, seeded(150));
});

test('a stage is handed on in a walk, after which no timer is left', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const { view, text } = office();
  const still = text();
  view.store.subscribe(() => view.state.dialog && text());
  view.update({ ...view.state.snapshot, runs: [{ ...RUN, members: ['m1'] }] });
  expect(text()).toContain('▤');
  vi.advanceTimersByTime(3000);
  expect([text(), vi.getTimerCount()]).toEqual([still, 0]);
});

test('the command bar passes the level and the mode, and asks before trust', async () => {
  const { view, host, text, press } = office();
  press(':', ...'-fix', 'tab', 'ctrl+o');
  await expect.poll(() => view.state.dialog.content).toBeDefined();
  press('down', 'enter', 'enter', 'n');
  expect(host.perform).toHaveBeenCalledTimes(1);
  press('enter', 'y');
  const args = { request: '-fix', permissions: 'trust', mode: 'debug' };
  expect(host.perform).toHaveBeenLastCalledWith('do', args, expect.anything());
  await expect.poll(text).toContain('Started.');
});

test("watching a member from a pipeline's report leaves the Office, which would hide its pane", async () => {
  const { view, host, press } = office({ runs: [{ ...RUN, members: ['m1'] }] });
  host.request.mockResolvedValue({ ...RUN, report: '', notes: [] });
  press('r');
  await vi.waitFor(() => expect(view.state.dialog.content).toBeDefined());
  press('w');
  expect(view.state).toMatchObject({ focus: 'm1', dialog: undefined });
});
