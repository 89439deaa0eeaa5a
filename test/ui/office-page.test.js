import { appendFileSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

const SETTINGS = '.claude/settings.json';
const hook = (box, name, event, env) => box.run(['hook', name], { input: JSON.stringify(event), env });

async function openOffice(box, options) {
  const terminal = box.open(['dashboard'], { cols: 160, rows: 45, ...options });
  terminal.press('F12', 't');
  await terminal.shows(/Meeting.*QA Lab.*SecOps[\s\S]*Think Tank.*Field/);
  return terminal;
}

test('members come, talk, run commands and go; the tabs filter; a click goes to a pane', async () => {
  const box = new Sandbox();
  const terminal = await openOffice(box);
  const [ada] = await Promise.all([box.agent('ada'), box.shell()]);
  await terminal.shows('person summoned ada');
  await box.send('ada', 'Mind the \x1b]0;gap\x07 WORK');
  await terminal.shows('✉');
  terminal.press('Tab');
  await terminal.shows(/you +│ → ada +Mind the/);

  const call = {
    tool_name: 'Bash',
    tool_input: { command: 'npm test' },
    tool_response: { stdout: '12 \x1b[31mpassed' },
  };
  await hook(box, 'event', { hook_event_name: 'PostToolUse', ...call }, ada.env);
  terminal.press('Tab');
  await terminal.shows(/ada +│ \$ npm test\n +│ +12 passed/);
  terminal.press('f', 'sh', 'Enter');
  await terminal.shows(/only sh.*\n.*│ sh>/);
  expect(terminal.text).not.toContain('npm test');
  terminal.press('Esc', 'Tab', '/', 'summoned sh', 'Enter');
  await terminal.shows(/\/summoned sh.*\n.*person summoned sh \(shell\)\n\n/);

  await box.crew('release', 'ada');
  await terminal.shows('Think Tank 1');
  await terminal.shows(/│ +\$ sh /);
  const y = terminal.lines.findIndex((line) => /│ +\$ sh /.test(line));
  terminal.click({ x: terminal.lines[y].indexOf('$ sh'), y });
  await terminal.shows('─ sh · shell');
});

test('a still Office, and a hidden one, write nothing and wake nothing', async () => {
  const box = new Sandbox();
  await box.agent('ada');
  const [still, hidden] = await Promise.all([openOffice(box), openOffice(box)]);
  hidden.press('Esc');
  await hidden.lacks('Think Tank');
  const seen = still.raw;
  await box.comesToRest();
  expect(still.raw).toBe(seen);
  const unseen = hidden.raw;
  await hook(box, 'office', { hook_event_name: 'UserPromptSubmit', session_id: 'one' });
  await still.shows('● session A');
  // The walk from the entrance ends.
  await box.comesToRest();
  expect(hidden.raw).toBe(unseen);
});

test('outside sessions appear from both files, whatever else is in them', async () => {
  const box = new Sandbox();
  const start = { hook_event_name: 'UserPromptSubmit', session_id: 'one', prompt: '@planner see @src/app.ts' };
  const ours = join(box.stateDir, 'office.jsonl');
  expect(await hook(box, 'office', start)).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  expect(existsSync(box.stateDir)).toBe(false);

  const line = (fields) => JSON.stringify({ at: new Date(), session_id: 'old', ...fields });
  const issue = line({ type: 'issue.found', agent: '审查', severity: 'high', title: 'a \x1b[2Jleak' });
  const theirs = box.write('.claude/buildcrew/events.jsonl', `null\n{"type":[],"at":{}}\n\0\n${issue.slice(0, 30)}`);
  const terminal = await openOffice(box, { env: { NO_COLOR: '1' } });
  await hook(box, 'office', start, { CREW_AGENT: 'ada' });
  expect(await box.run(['hook', 'office'], { input: '{' })).toMatchObject({ exitCode: 0, stderr: '' });
  expect(existsSync(ours)).toBe(false);
  appendFileSync(theirs, `${issue.slice(30)}\n`);
  await terminal.shows(/session A +│ 审查 found an issue \(high\): a \[2Jleak/);
  appendFileSync(theirs, `${line({ type: 'pipeline.stage', stage: 'QA' })}\n`);
  await terminal.shows(/outside crew[\s\S]*● QA[\s\S]*○ REVIEW[\s\S]*high +a \[2Jleak 审查/);

  await hook(box, 'office', start);
  await terminal.shows('● B·planner');
  expect(terminal.text).not.toContain('B·src');
  appendFileSync(ours, `${' '.repeat(300_000)}\n`);
  await hook(box, 'office', { hook_event_name: 'Stop', session_id: 'one' });
  await terminal.shows('○ B·planner');
  expect(statSync(ours).size).toBeLessThan(200);
});

test.each([
  [['init'], ['office', 'install']],
  [['office', 'install'], ['init']],
])('the hooks are previewed, and uninstall restores the bytes: %s, then %s', async (first, second) => {
  const box = new Sandbox();
  box.git('commit', '--quiet', '--allow-empty', '--message=First');
  const own = '{ "hooks": { "Stop": [] },\r\n\t"model":   "opus" }';
  box.write(SETTINGS, own);
  expect(await box.crew('office', 'install', '--dry-run')).toMatch(/^\+.*crew hook office/m);
  expect(box.read(SETTINGS)).toBe(own);
  await box.crew(...first);
  await box.crew(...second);
  expect(await box.crew('uninstall')).toContain("Removed the Office's hooks");
  expect(box.read(SETTINGS)).toBe(own);
});

test('global hooks go into the home folder, and leave no file behind', async () => {
  const box = new Sandbox();
  await box.crew('office', 'install', '--global');
  expect(box.read(`../home/${SETTINGS}`)).toContain('crew hook office');
  await box.crew('office', 'uninstall', '--global');
  expect(existsSync(join(box.home, SETTINGS))).toBe(false);
});
