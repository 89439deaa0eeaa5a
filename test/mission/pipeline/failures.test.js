import { expect, test, vi } from 'vitest';
import { builds, FILES, hands, handsText, Piped } from '../../support/piped.js';
import { until } from '../../support/staffed.js';

vi.setConfig({ testTimeout: 90_000 });

const judges = (status) => handsText(`## Judgements\n- ${status} 9/10 \`01-plan.md#goal\` → \`a.txt:1\` so it is`);
const stage = (run, name) => run.stages.find(({ persona }) => persona === name);

/** A feature whose stages all pass, but for those in `turns`. */
async function feature(turns, { hasInterface = false, flags = [] } = {}) {
  const plan = `- Interface: ${hasInterface ? 'yes' : 'no'}\n\n## Goal\n\nA page.\n\n${FILES}`;
  const passing = ['plan-challenger-r1', 'designer-r1', 'spec-challenger-r1'];
  for (const iteration of [1, 2]) passing.push(`qa-tester-r1.${iteration}`, `reviewer-r1.${iteration}`);
  const box = new Piped({
    ...Object.fromEntries(passing.map((name) => [name, [hands()]])),
    'planner-r1': [hands(plan)],
    'task-001': [builds(), builds('better')],
    'coherence-auditor-r1.1': [judges('CONFIRMED')],
    ...turns,
  });
  await box.crew('do', 'add it', ...flags);
  return box;
}

test('a low score that was given without a browser halts the run, and stays a failure if the person goes on', async () => {
  const box = await feature({ 'browser-qa-r1.1': Array(2).fill(hands('- Score: 5/100')) }, { hasInterface: true });
  await box.approvePlan();
  const halted = { status: 'halted', note: expect.stringContaining('browser-qa scores 5, below 70') };
  expect(stage(await box.runReaches(halted), 'browser-qa').state).toBe('failed');
  expect((await box.json('status')).needs.map(({ subject }) => subject)).toEqual(['r1']);
  expect(await box.crew('runs', 'r1')).toMatch(/Playwright[\s\S]*✗ browser-qa: 5/);

  await box.hasMembers('task-001');
  await box.crew('proceed', 'r1');
  await expect.poll(() => box.prompts('browser-qa-r1.1')).toHaveLength(2);
  await box.runReaches(halted);

  await box.crew('proceed', 'r1', '--accept');
  await box.runReaches({ status: 'ended', note: expect.stringContaining('not passed by browser-qa') });
  expect(await box.crew('card', '001')).toContain('✗ Not passed by browser-qa.');
  expect(await box.crew('runs', 'r1')).toContain('✗ browser-qa: 5');
});

test('what the auditor finds missing goes back to the developer', async () => {
  const box = await feature({
    'coherence-auditor-r1.1': [judges('MISSING_IN_CODE')],
    'coherence-auditor-r1.2': [judges('CONFIRMED')],
  });
  await box.approvePlan();
  const run = await box.runReaches({ status: 'ended', iteration: 2, issues: [] });
  expect(stage(run, 'coherence-auditor')).toMatchObject({ state: 'done', result: '1 CONFIRMED' });
  expect(box.prompts('task-001')[1]).toMatch(/coherence-auditor sends your work back[\s\S]*MISSING_IN_CODE/);
});

test('in the last iteration, it blocks the task', async () => {
  const box = await feature(
    { 'coherence-auditor-r1.1': [judges('MISSING_IN_CODE')] },
    { flags: ['--iterations', '1'] },
  );
  await box.approvePlan();
  await box.reaches('001', { status: 'blocked', waitsFor: 'unblocking' });
  expect(await box.crew('runs', 'r1')).toContain('✗ coherence-auditor: 1 MISSING_IN_CODE');
});

test('a run that ends on a failed stage says so', async () => {
  const box = new Piped({ 'security-auditor-r1': [hands('- CRITICAL: The key is public\n\n## Files\n\n- none')] });
  await box.crew('do', 'security audit');
  await box.runReaches({ status: 'ended', note: expect.stringContaining('not passed by security-auditor') });
  const terminal = box.open();
  await terminal.shows('1 needs you');
  terminal.press('F12', 'i', 'Enter');
  await terminal.shows('✗ security-auditor');
});

test("a run's documents outlast git clean", async () => {
  const box = await feature({ 'plan-challenger-r1': [`${until('go')}; ${hands()}`] });
  await expect.poll(() => box.prompts('plan-challenger-r1')).toHaveLength(1);
  const plan = box.document('add-it', '01-plan.md');
  box.git('clean', '-fdxq');
  box.write('../go', '');
  await box.runReaches({ status: 'waiting' });
  expect((await box.json('card', '001')).terms.spec).toContain('A page.');
  expect(box.document('add-it', '01-plan.md')).toBe(plan);
});
