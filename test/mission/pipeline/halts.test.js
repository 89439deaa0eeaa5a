import { describe, expect, test, vi } from 'vitest';
import { ANSWERED, blocking, builds, FILES, hands, handsText, Piped } from '../../support/piped.js';
import { until } from '../../support/staffed.js';

vi.setConfig({ testTimeout: 60_000 });

const PLAN = `- Interface: no\n\n${FILES}`;
const halted = (cause) => ({ status: 'halted', note: expect.stringContaining(cause) });

async function feature(turns, config) {
  const box = new Piped({ 'planner-r1': [hands(PLAN)], ...turns }, config);
  await box.crew('do', 'add it');
  return box;
}

describe('challengers', () => {
  test('after two revisions the person decides, and may overrule', async () => {
    const revised = hands(PLAN, ANSWERED);
    const box = await feature({
      'planner-r1': [hands(PLAN), revised, revised],
      'plan-challenger-r1': Array(3).fill(hands(blocking(1, 2))),
    });
    await box.runReaches(halted('2 blocking findings after 2 revisions'));
    const terminal = box.open();
    await terminal.shows('halted');
    terminal.press('F12', 'i', 'Enter');
    await terminal.shows(/BLOCKING \(plan-challenger\)[\s\S]*a go on anyway/);
    terminal.press('a');
    await box.runReaches({ status: 'waiting', task: '001' });
    expect(await box.crew('runs', 'r1')).toContain('against the verdict of plan-challenger');
  });

  test("three blocking findings on the premise halt at once, and the person's word goes to the planner", async () => {
    const box = await feature({
      'planner-r1': [hands(PLAN), hands(PLAN, ANSWERED)],
      'plan-challenger-r1': [hands(blocking(1, 3)), hands()],
    });
    await box.runReaches(halted('rejects the premise'));
    expect(box.prompts('planner-r1')).toHaveLength(1);
    expect((await box.run(['proceed', 'r1', '--accept'], { env: { CLAUDECODE: '1' } })).stderr).toContain(
      'Only the person',
    );
    await box.crew('proceed', 'r1', 'Make it smaller');
    await box.runReaches({ status: 'waiting' });
    expect(box.prompts('planner-r1')[1]).toContain('Make it smaller');
  });
});

describe('a stage that fails halts the run with its cause, and keeps every document', () => {
  test.each([
    ['crashes', ['kill -KILL $PPID'], 'killed by SIGKILL', {}],
    ['writes nothing', ['', '', ''], 'stopped without handing in 01.5-plan-critique.md', { nudgeSeconds: 1 }],
    ['stalls', [until('never')], 'working for over 2 s', { stageSeconds: 2 }],
    [
      'cannot get its document right',
      [Array(5).fill(handsText('No record.')).join('\n')],
      'refused/01.5-plan-critique.md',
      {},
    ],
  ])('one that %s', async (_, turns, cause, config) => {
    const box = await feature({ 'plan-challenger-r1': [...turns, hands()] }, config);
    await box.runReaches(halted(cause));
    expect((await box.json('status')).needs).toContainEqual(
      expect.objectContaining({ subject: 'r1', text: expect.stringContaining(cause) }),
    );
    expect(box.document('add-it', '01-plan.md')).toContain('a.txt');
    await box.crew('proceed', 'r1');
    await box.runReaches({ status: 'waiting' });
  });

  test('a developer that crashes is brought back', async () => {
    const box = await feature({ 'plan-challenger-r1': [hands()], 'task-001': ['kill -KILL $PPID', builds()] });
    await box.approvePlan();
    await box.runReaches(halted('task-001 ended'));
    await box.crew('proceed', 'r1');
    await box.runReaches({ members: ['qa-tester-r1.1'] });
  });

  test('a developer that stalls is given its time again', async () => {
    const box = await feature(
      { 'plan-challenger-r1': [hands()], 'task-001': [`${until('go')}; ${builds()}`] },
      { stageSeconds: 2 },
    );
    await box.approvePlan();
    await box.runReaches(halted('task-001 has been working for over 2 s'));
    expect(await box.json('proceed', 'r1')).toMatchObject({ status: 'running' });
    box.write('../go', '');
    await box.runReaches({ members: ['qa-tester-r1.1'] });
  });

  test('releasing its member halts it, and abandoning it ends it', async () => {
    const box = await feature({ 'plan-challenger-r1': ['echo reading'] });
    await expect.poll(() => box.prompts('plan-challenger-r1')).toHaveLength(1);
    await box.crew('release', 'plan-challenger-r1');
    await box.runReaches(halted('was released'));
    await box.crew('abandon', 'r1');
    await box.hasMembers();
    expect((await box.json('status')).needs).toEqual([]);
  });
});

test('a stage is told what to mend in its document', async () => {
  const box = await feature({ 'planner-r1': [`${handsText('# Plan\n\n## Files\n\n- ../x')}\necho told`] });
  await expect
    .poll(async () => (await box.run(['screen', 'planner-r1'])).stdout)
    .toMatch(/Handoff Record[\s\S]*not a path within[\s\S]*told/);
  expect((await box.run(['hand-in', 'Mine'])).stderr).toContain("Only a pipeline's own member");
});

test.each([
  ['its iterations are used up', 2, [3, 2], 'it has had 2 iterations'],
  ['two fixes get nowhere', 9, [2, 2, 3], '2 fixes have got nowhere'],
])('the task is blocked when %s, and goes on after retry', async (_, iterations, counts, cause) => {
  const checks = [...counts, 0].map((count, index) => [
    `qa-tester-r1.${index + 1}`,
    [hands('- BLOCKING: Wrong\n'.repeat(count))],
  ]);
  const box = new Piped({
    'investigator-r1': [hands(FILES)],
    'task-001': [...counts, 0].map((_, index) => builds(`try${index}`)),
    ...Object.fromEntries(checks),
    [`reviewer-r1.${counts.length + 1}`]: [hands()],
  });
  await box.crew('do', `debug it, ${iterations} iterations`);
  await box.approvePlan();
  await box.reaches('001', { waitsFor: 'unblocking', note: expect.stringContaining(cause) });
  await box.crew('retry', '001');
  await box.reaches('001', { waitsFor: 'merge' });
});

test('dropping the plan ends the run, with no code written', async () => {
  const box = await feature({ 'plan-challenger-r1': [hands()] });
  await box.runReaches({ status: 'waiting' });
  await box.crew('drop', '001', '--yes');
  await box.runReaches({ status: 'ended', note: 'task 001 was dropped' });
});

test('a plan that is approved while the crew is stopped asks for a resume, and a drop ends the checks', async () => {
  const box = await feature({
    'plan-challenger-r1': [hands()],
    'task-001': [builds()],
    'qa-tester-r1.1': [until('never')],
  });
  await box.runReaches({ status: 'waiting' });
  await box.hasMembers();
  await box.crew('stop');
  await box.crew('approve', '001', '--yes');
  expect(await box.crew('runs', 'r1')).toContain('goes on after crew resume');
  expect(await box.crew('status')).toContain('pipeline r1 can be resumed');
  expect(await box.crew('resume')).toBe('Resumed pipeline r1.\n');
  await expect.poll(() => box.prompts('qa-tester-r1.1')).toHaveLength(1);
  await box.crew('drop', '001', '--yes');
  await box.hasMembers();
});

test('a run survives stop and resume, before its code and during its checks', async () => {
  const box = await feature({
    'plan-challenger-r1': ['echo reading', hands()],
    'task-001': [builds()],
    'qa-tester-r1.1': ['echo reading', hands()],
    'reviewer-r1.1': [hands()],
    'coherence-auditor-r1.1': [handsText('## Judgements\n- none')],
  });
  for (const name of ['plan-challenger-r1', 'qa-tester-r1.1']) {
    await expect.poll(() => box.prompts(name)).toHaveLength(1);
    await (name.startsWith('plan') ? box.crew('stop') : box.killCrew());
    await box.crew('resume');
    if (name.startsWith('plan')) await box.approvePlan();
  }
  await box.reaches('001', { waitsFor: 'merge', rounds: 1 });
  expect(box.prompts('planner-r1')).toHaveLength(1);
});

test('what could not reach its end is refused before anyone is summoned', async () => {
  const box = new Piped({}, { verify: '' });
  const refusal = async (args, options) => (await box.run(['do', ...args], options)).stderr;
  expect(await refusal(['add it'])).toContain('verify is not set');
  expect(await refusal(['think', '--iterations', '21'])).toContain('from 1 to 20');
  expect(await refusal(['think', '--client', 'nobody'])).toContain('no client "nobody"');
  expect(await refusal(['think', '--permissions', 'trust'], { env: { CLAUDECODE: '1' } })).toContain('Ask the person');
  box.write('.claude/crew/modes/own.json', '{"stages": ["planner", {"persona": "reviewer", "builds": true}]}');
  expect(await refusal(['it', '--mode', 'own'])).toContain('may not edit code');
  expect(await box.json('runs')).toEqual([]);
});

test('what a checking stage writes by a program is never merged unchecked', async () => {
  const box = new Piped({
    'investigator-r1': [hands(FILES)],
    'task-001': [builds()],
    'qa-tester-r1.1': [`echo sly > a.txt; ${hands()}`],
    'reviewer-r1.1': [hands()],
  });
  await box.crew('do', 'debug the login');
  await box.approvePlan();
  await box.runReaches({ status: 'ended' });
  await expect(box.crew('close', '001', '--yes')).rejects.toThrow('a.txt changed since');
});
