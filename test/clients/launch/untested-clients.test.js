import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agy } from '../../../src/clients/agy/agy.ts';
import { grok } from '../../../src/clients/grok/grok.ts';
import { PERMISSIONS } from '../../../src/protocol/members.ts';

/** Returns a function that gives the command line of each launch of one member. */
function launcherOf(adapter) {
  const filesDir = mkdtempSync(join(tmpdir(), 'crew-'));
  onTestFinished(() => rmSync(filesDir, { recursive: true }));
  const usual = {
    permissions: 'normal',
    briefing: 'You are ada.',
    sharedDir: '/atlas/.crew',
    filesDir,
  };
  return (options) => adapter.launch({ ...usual, ...options }).args.join(' ');
}

/** `▏` marks the cursor. */
function screenOf(...rows) {
  const y = rows.findIndex((row) => row.includes('▏'));
  const cursor = { x: Math.max(0, rows[y]?.indexOf('▏') ?? 0), y: Math.max(0, y), visible: y >= 0 };
  return { lines: rows.map((row) => row.replace('▏', '')), cursor, title: '', isDim: () => false };
}

describe('agy', () => {
  test('gets the model, the effort, the shared folder and the briefing', () => {
    expect(launcherOf(agy)({ model: 'big', effort: 'high' })).toMatch(
      /^--mode accept-edits --add-dir \/atlas\/\.crew --model big --effort high -i .*You are ada\.$/s,
    );
  });

  test('skips permissions only under trust, and refuses the levels that it cannot keep', () => {
    const launch = launcherOf(agy);
    expect(launch({ permissions: 'trust' })).toContain('--dangerously-skip-permissions');
    expect(launch({ permissions: 'normal' })).not.toContain('--dangerously');
    for (const permissions of ['read-only', 'strict'])
      expect(() => launch({ permissions })).toThrow(`no option that keeps it ${permissions}`);
  });

  test('never resumes the latest conversation, which may be another member’s', () => {
    const launch = launcherOf(agy);
    expect(launch({ isResuming: true })).toBe(launch({ isResuming: false }));
  });

  test.each([
    ['an empty prompt', 'idle', ['───', '> ▏', '───', '? for shortcuts']],
    ['a draft', undefined, ['───', '> ▏half', '───', '? for shortcuts']],
    ['shell mode', undefined, ['───', '! ▏', '───', '? for shortcuts']],
    ['a menu', undefined, ['> ▏', 'enter to select']],
    ['a turn', 'working', ['───', '> ▏', '───', 'esc to cancel']],
    ['a dialog', 'blocked', ['Run this command?', '> 1. Yes', 'esc to cancel']],
  ])('reads %s as %s', (_, state, rows) => {
    expect(agy.readState(screenOf(...rows))?.state).toBe(state);
  });
});

describe('grok', () => {
  test('gets the model, the effort and the briefing', () => {
    expect(launcherOf(grok)({ model: 'big', effort: 'high' })).toMatch(
      /--rules You are ada\. .*--model big --effort high$/,
    );
  });

  test('has flags for each level, and approves everything only under trust', () => {
    const launch = launcherOf(grok);
    const [readOnly, strict, normal, trust] = PERMISSIONS.map((permissions) => launch({ permissions }));
    expect(readOnly).toContain('--permission-mode dontAsk --sandbox read-only --deny Edit --deny Bash');
    expect(strict).toContain('--permission-mode default');
    expect(normal).toMatch(/--permission-mode acceptEdits .*--allow Bash\(crew message \*\)/);
    expect(trust).toContain('--always-approve');
    expect(readOnly + strict + normal).not.toContain('--always-approve');
  });

  test('resumes the conversation that crew named, and starts another when summoned anew', () => {
    const launch = launcherOf(grok);
    const [, session] = /--session-id ([\da-f-]{36})/.exec(launch());
    expect(launch({ isResuming: true })).toContain(`--resume ${session}`);
    expect(launch()).not.toContain(session);
  });

  const framed = (row, hints) => ['  ╭────────╮', `  │ ${row}     │`, '  ╰────────╯', hints];
  test.each([
    ['an empty prompt', 'idle', framed('❯ ▏', 'Shift+Tab:mode │ Ctrl+x:shortcuts')],
    ['a draft', undefined, framed('❯ ▏half', 'Shift+Tab:mode')],
    ['a box without the keyboard', undefined, framed('❯ ', 'Shift+Tab:mode')],
    ['a menu', undefined, framed('❯ ▏', 'Enter:select')],
    ['a turn', 'working', framed('❯ ▏', 'Shift+Tab:mode │ Esc:cancel')],
  ])('reads %s as %s', (_, state, rows) => {
    expect(grok.readState(screenOf(...rows))?.state).toBe(state);
  });
});
