import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { ANSWERED, blocking, builds, FILES, hands, handsText, Piped } from '../../support/piped.js';
import { until } from '../../support/staffed.js';

vi.setConfig({ testTimeout: 60_000 });

const REVIEWED = { 'reviewer-r1.1': [hands()] };
const ENDED = { status: 'ended' };
const states = ({ stages }) => Object.fromEntries(stages.map(({ persona, state }) => [persona, state]));

async function begun(request, turns, config) {
  const box = new Piped(turns, config);
  // A scripted member cannot take Playwright, and without it a low score halts the run.
  for (const name of /browser|design/.test(request) ? ['browser-qa', 'design-reviewer'] : [])
    box.write(`../home/.config/crew/personas/${name}.md`, '---\nservers: []\n---\nLook at it.\n');
  await box.crew('do', request);
  return box;
}

test('a feature goes through a revision, both gates and a second iteration to a merge, with a computed score', async () => {
  const plan = (more) =>
    hands(`- Interface: yes\n\n## Goal\n\nA login.\n\n${FILES}`, {
      outputs: { '01-plan.md#goal': 'designer + developer + qa-tester' },
      ...more,
    });
  const box = await begun('add a login api', {
    'planner-r1': [plan(), `${plan()}\n${plan(ANSWERED)}`],
    'plan-challenger-r1': [
      hands(`- Verdict: **APPROVED**\n\n${blocking(2)}`),
      hands('## Vector 2: Scope\n\n- NIT: Wordy'),
    ],
    'designer-r1': [hands('## Files\n\n- a.css', { inputs: ['01-plan.md#goal'] })],
    'spec-challenger-r1': [hands()],
    'task-001': [
      `echo good > a.txt; ${hands('Built.', { inputs: ['01-plan.md#goal'] })}\ncrew done`,
      'echo better > a.txt; crew done',
    ],
    'qa-tester-r1.1': [hands('- BLOCKING: It is only good')],
    'qa-tester-r1.2': [hands('Fine.', { inputs: ['01-plan.md#nowhere'] })],
    'browser-qa-r1.2': [hands('- Score: 80/100')],
    'reviewer-r1.2': [hands()],
    'coherence-auditor-r1.2': [
      handsText(
        '## Judgements\n- CONFIRMED 9/10 `01-plan.md#goal` → `a.txt:1` it is there\n- PARTIAL 9/10 `01-plan.md#files` → `a.css` it is absent',
      ),
    ],
  });
  await box.runReaches({ status: 'waiting', task: '001' });
  expect(await box.json('card', '001')).toMatchObject({
    waitsFor: 'approval',
    terms: { files: ['a.txt', 'a.css'], spec: expect.stringContaining('A login.') },
  });
  expect(existsSync(join(box.base, 'atlas-001'))).toBe(false);
  expect(box.document('add-a-login-api', 'earlier/01.5-plan-critique.1.md')).toMatch(
    /Verdict: \*\*REVISE\*\*\n- Blocking: 1 \| Nits: 0 \| FYI: 0/,
  );
  expect(box.prompts('planner-r1')[1]).toContain('It will not do');

  await box.crew('approve', '001', '--yes');
  await box.runReaches({ ...ENDED, iteration: 2, maxIterations: 3 });
  await box.reaches('001', { waitsFor: 'merge', changed: ['a.txt'], verdict: { by: 'reviewer-r1.2' } });
  expect(box.prompts('task-001')[1]).toContain('It is only good');
  expect(box.prompts('reviewer-r1.2')[0]).toContain('+better');
  expect(box.prompts('browser-qa-r1.2')[0]).toContain('Playwright');
  const report = await box.crew('runs', 'r1');
  expect(report).toMatch(
    /Coordination Score: 67% — Suspicious \(2\/3 edges, 1 fabrication[\s\S]*Playwright[\s\S]*plan-challenger: APPROVED after 1 revision/,
  );
  expect(report).toMatch(/✓ browser-qa: 80[\s\S]*MEDIUM \(coherence-auditor\): PARTIAL.*absent/);
  expect(await box.crew('card', '001')).toContain('coherence-auditor: 1 CONFIRMED, 1 PARTIAL');
  expect(box.document('add-a-login-api', 'report.md')).toBe(report);
  expect(box.document('add-a-login-api', 'coherence-report.md')).toMatch(/Coordination Score.*67%[\s\S]*CONFIRMED/);
  expect(await box.crew('events', '-n', '500')).toMatch(/"type":"issue".*It is only good/);
  await box.hasMembers('task-001');
  await box.crew('close', '001', '--yes');
  expect(box.read('a.txt')).toBe('better\n');
});

test('work with no interface skips the design stages, and its report needs the person once', async () => {
  const box = await begun(
    'add a login page',
    {
      'planner-r1': [hands(`- Interface: no\n\n${FILES}`)],
      'plan-challenger-r1': [hands()],
      'task-001': ['echo good > a.txt; crew done', hands('Late.')],
      'qa-tester-r1.1': [hands()],
      'coherence-auditor-r1.1': [handsText('## Judgements\n- none')],
      ...REVIEWED,
    },
    { nudgeSeconds: 1 },
  );
  const terminal = box.open();
  await terminal.shows(/approve\?.*\n +Add a login page/);
  terminal.press('F12', 'i', 'Enter');
  await terminal.shows('a approve and run');
  terminal.press('a');
  expect(states(await box.runReaches(ENDED))).toMatchObject({
    designer: 'skipped',
    'spec-challenger': 'skipped',
    'browser-qa': 'skipped',
    reviewer: 'done',
  });
  expect(box.prompts('task-001')[1]).toContain('still waits for 03-dev-notes.md');
  const needs = async () => (await box.json('status')).needs.map(({ subject }) => subject).sort();
  expect(await needs()).toEqual(['001', 'r1']);
  await box.crew('runs', '1');
  expect(await needs()).toEqual(['001']);
});

describe('every other mode runs to its end', () => {
  test.each([
    ['is this worth building', 'thinker', 'Yes.', 'think/is-this-worth-building/design-doc.md'],
    ['security audit', 'security-auditor', '- MEDIUM: A weak header', 'security-audit/security-audit.md'],
    ['architecture review', 'architect', '- NIT: A long file', 'architecture-review/architecture-review.md'],
    ['design review', 'design-reviewer', '- Score: 7', 'design-review/design-review.md'],
    ['code review', 'reviewer', 'Fine.', 'code-review/06-review.md'],
    ['browser qa', 'browser-qa', '- Score: 70', 'browser-qa/05-browser-qa.md'],
    ['debug this', 'investigator', '## Files\n\n- none', 'debug-this/investigation.md'],
  ])('%s, with nothing to mend', async (request, persona, body, path) => {
    const box = await begun(request, { [`${persona}-r1`]: [hands(body)] });
    await box.runReaches({ ...ENDED, task: null });
    expect(box.document(path, '')).toContain(body);
    await box.hasMembers();
  });

  test.each([
    ['security audit', 'security-auditor', '- **HIGH** (9/10): Injection', { 'security-auditor-r1.1': [hands()] }],
    ['architecture review', 'architect', '- BLOCKING: A cycle', { 'architect-r1.1': [hands()] }],
    [
      'design review',
      'design-reviewer',
      '- Score: 9\n- CRITICAL: Nobody can pay',
      { 'design-reviewer-r1.1': [hands('- Score: 8')] },
    ],
    ['code review', 'reviewer', '- BLOCKING: Off by one', {}],
    ['browser qa', 'browser-qa', '- Score: 69', { 'browser-qa-r1.1': [hands('- Score: 90')] }],
    ['debug: login broken', 'investigator', 'The cause.', { 'qa-tester-r1.1': [hands()] }],
    ['ship', 'shipper', 'Ready.', {}],
    ['rename a to b', 'planner', 'Every use.', { 'qa-tester-r1.1': [hands()] }],
    ['upgrade the parser', 'planner', 'To 2.0.', { 'qa-tester-r1.1': [hands()] }],
    ['write tests for a', 'planner', 'Three cases.', {}],
    ['full project audit', 'planner', '- Interface: no', { 'qa-tester-r1.1': [hands()] }],
  ])('%s, through an approved task and a review', async (request, persona, body, checks) => {
    const box = await begun(request, {
      [`${persona}-r1`]: [hands(`${body}\n\n${FILES}`)],
      'task-001': [builds()],
      ...checks,
      ...REVIEWED,
    });
    await box.approvePlan();
    await box.runReaches({ ...ENDED, iteration: 1 });
    await box.reaches('001', { waitsFor: 'merge', terms: { files: ['a.txt'] }, verdict: { by: 'reviewer-r1.1' } });
  });

  test("QA audit's three auditors work side by side on the present changes", async () => {
    const parts = ['bugs', 'security', 'spec'];
    const box = new Piped(
      Object.fromEntries(
        parts.map((part) => [`qa-auditor-r1.${part}`, [`${until('go')}; ${hands(`- HIGH: In ${part}`)}`]]),
      ),
    );
    box.write('.claude/crew/project.md', 'An edit.\n');
    await box.crew('do', 'qa');
    await box.hasMembers(...parts.map((part) => `qa-auditor-r1.${part}`));
    box.write('../go', '');
    expect((await box.runReaches(ENDED)).issues).toHaveLength(3);
    expect(box.prompts('qa-auditor-r1.spec')[0]).toMatch(/Your part is: spec[\s\S]*\+An edit/);
    expect(box.document('qa-audit', 'qa-report.md')).toMatch(
      /In security[\s\S]*In bugs[\s\S]*In spec[\s\S]*## Handoff Record/,
    );
  });

  test.each([
    ['health check', 'health-checker', 'health', /trend from earlier pipelines\n\n- .*: 6\.5/],
    ['canary https://example.com', 'canary-monitor', 'canary', /baseline from earlier pipelines[\s\S]*Score: 6\.5/],
  ])('%s remembers its earlier pipelines', async (request, persona, folder, memory) => {
    const box = await begun(request, {
      [`${persona}-r1`]: [hands('- Score: 6.5')],
      [`${persona}-r2`]: [hands('- Score: 8')],
    });
    await box.runReaches(ENDED);
    await box.crew('do', request);
    await box.runReaches(ENDED, 'r2');
    expect(box.prompts(`${persona}-r2`)[0]).toMatch(memory);
    expect(readdirSync(join(box.repo, '.claude/pipeline', folder, 'earlier'))).toHaveLength(2);
  });
});

test('the short mode is a plan, the code and a review, and only the person chooses it', async () => {
  const box = new Piped({ 'planner-r1': [hands(FILES)], 'task-001': [builds()], ...REVIEWED });
  const ada = await box.agent('ada');
  const { stderr } = await box.run(['do', 'reword the help', '--mode', 'quick'], { env: ada.env });
  expect(stderr).toContain('Only the person may take "reword the help" through the quick mode');
  expect(await box.json('runs')).toEqual([]);

  await box.crew('do', 'reword the help', '--mode', 'quick');
  await box.approvePlan();
  expect(states(await box.runReaches(ENDED))).toEqual({ planner: 'done', developer: 'done', reviewer: 'done' });
  await box.reaches('001', { waitsFor: 'merge' });
  for (const name of ['planner-r1', 'task-001', 'reviewer-r1.1'])
    expect(box.prompts(name)[0]).toContain('the short way');
});

test('what a stage that runs commands has changed in the checkout is reported, and earlier edits are not', async () => {
  const box = new Piped({ 'health-checker-r1': [`echo new > made.txt; echo more >> a.txt\n${hands('- Score: 8')}`] });
  for (const name of ['a.txt', 'mine.txt']) box.write(name, 'mine\n');
  await box.crew('do', 'health check');
  await expect.poll(() => box.crew('runs', 'r1')).toContain(`changed in ${box.repo}: a.txt, made.txt.`);
  expect(box.document('health', 'report.md')).toContain('While health-checker could run commands');
});

test('a fix goes on from the branch that was reviewed, and never from uncommitted edits', async () => {
  const box = new Piped({
    'reviewer-r1': [hands(`- BLOCKING: Off by one\n\n${FILES}`)],
    'task-001': [builds('mended')],
    ...REVIEWED,
  });
  box.git('switch', '--quiet', '--create', 'side');
  for (const name of ['a.txt', 'b.txt']) box.write(name, 'mine\n');
  await box.crew('do', 'review');
  await box.runReaches({ status: 'halted', note: expect.stringContaining('uncommitted changes to a.txt') });
  box.git('add', 'a.txt', 'b.txt');
  box.git('commit', '--quiet', '--message', 'Mine');
  await box.crew('proceed', 'r1');
  await box.approvePlan();
  await box.reaches('001', { waitsFor: 'merge', changed: ['a.txt', 'b.txt'] });
});

test('a second opinion comes from another client, or else from a fresh member', async () => {
  const box = await begun('think it over', {
    'thinker-r1': [hands('Build it.')],
    'second-opinion-r1': [handsText('- HIGH: Nobody wants it'), handsText('Still no.')],
  });
  await box.runReaches(ENDED);
  for (const [flags, client] of [
    [['--client', 'other'], 'other'],
    [['--client', 'scripted'], 'scripted'],
  ]) {
    await box.hasMembers();
    await box.crew('second-opinion', ...flags);
    await box.runReaches(ENDED);
    expect(await box.crew('events', '-n', '500')).toContain(`summoned second-opinion-r1 (${client})`);
  }
  expect(box.prompts('second-opinion-r1')[0]).toContain('Build it.');
  expect(box.document('think/think-it-over', 'second-opinion.md')).toContain('Still no.');
});

test("the Office's command bar begins a run, whose findings reach the billboard and its dialog", async () => {
  const box = new Piped({ 'security-auditor-r1': [hands('- HIGH: Tokens are logged\n\n## Files\n\n- none')] });
  const terminal = box.open(['dashboard'], { cols: 160, rows: 45 });
  terminal.press('F12', 't');
  await terminal.shows('SecOps');
  terminal.press(':', 'add a security audit', 'Enter');
  await terminal.shows(/─ Which mode do you mean/);
  terminal.press('security', 'Enter', 'Enter');
  await box.runReaches(ENDED);
  await terminal.shows(/HIGH.*Tokens are logged/i);
  terminal.press('r');
  await terminal.shows(/Pipeline r1 · security[\s\S]*security-auditor +REVISE/);
  terminal.press('Esc');
  await terminal.shows('SecOps');
  terminal.press('F12', 'b');
  await terminal.shows(/r1 +add a security audit +security ended/);
});
