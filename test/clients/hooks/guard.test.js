import { copyFileSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { FAKE_AGENT, Sandbox } from '../../support/sandbox.js';

/** Runs a member's hook as its client would. Returns why the call is refused, if it is. */
async function tries(box, name, tool_name, tool_input) {
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name, tool_input });
  const hook = join(box.stateDir, 'members', name, 'hook');
  const { stdout } = await execa('/bin/sh', [hook], { cwd: box.repo, env: box.env, extendEnv: false, input });
  return JSON.parse(stdout || '{}').hookSpecificOutput?.permissionDecisionReason;
}
const writes = (box, name, path) => tries(box, name, 'Write', { file_path: path });
const ASKED = "the person's to change";

/** A client that takes any level of permissions, and runs no hooks by itself. */
function withClient() {
  const box = new Sandbox();
  const command = `node '${FAKE_AGENT}' --log '${box.write('../log', '')}'`;
  box.settings({ clients: { fake: { command, permissions: { 'read-only': '', trust: '' } } } });
  box.git('commit', '--quiet', '--allow-empty', '--message=First');
  return box;
}

test("git's data and every setting are guarded under any name, and other files are not", async () => {
  const box = withClient();
  const side = join(box.base, 'side');
  box.git('worktree', 'add', '--quiet', side);
  box.write('dotfiles/claude/README.md', '');
  symlinkSync(join(box.repo, 'dotfiles/claude'), join(box.home, '.claude'));
  symlinkSync(join(box.repo, '.git/info/new'), join(side, 'dangling'));
  box.git('config', 'core.hooksPath', '.husky/_');
  box.write('.claude/crew.config.json', '{"projectBrief":"docs/rules.md"}');
  await box.crew('summon', 'ada', '--client', 'fake', '--cwd', side);

  const guarded = [
    ...['.claude/crew/project.md', '.claude/crew/modes/own.json', 'docs/rules.md', '.worktreeinclude'],
    ...['.husky/pre-commit', '../atlas/.husky/_/h'],
    ...['.git', '.GIT', 'dangling', '../atlas/.git/crew/roster.json', '.Claude/Crew.Config.json', 'app/opencode.json'],
    ...['../atlas/.crew/settings.json', '~/.config/crew/settings.json', '../atlas/dotfiles/claude/settings.json'],
    ...['.claude/settings.local.json', '.gemini/settings.json', '.pi/extensions/a.js', '~/.codex/rules/a.rules'],
  ];
  for (const path of guarded) expect(await writes(box, 'ada', path), path).toContain(ASKED);
  const calls = [
    ['Bash', { command: 'echo {} > .claude/crew.config.json' }],
    ['apply_patch', { patchText: '*** Begin Patch\r\n*** Add File:.git/x\r\n+a\r\n*** End Patch' }],
    ['write_file', { file_path: '@.claude/crew%2Econfig.json' }],
  ];
  for (const call of calls) expect(await tries(box, 'ada', ...call), call[0]).toContain(ASKED);
  expect(await tries(box, 'ada', 'replace', { file_path: 'crew.config.json' })).toContain('full path');
  for (const path of ['.gitignore', '.github/ci.yml', '.claude/tasks/a.md', '../atlas/.crew/notes.md', 'a.git/b'])
    expect(await writes(box, 'ada', path), path).toBeUndefined();

  await box.crew('summon', 'bob', '--client', 'fake', '--permissions', 'trust');
  expect(await writes(box, 'bob', '.git/config')).toBeUndefined();
});

test.each([
  { files: '.claude/crew.config.json', isAsked: false },
  { files: '.claude/', isAsked: false },
  { files: '**', isAsked: true },
])("a task with the files $files edits its worktree's configuration; asked: $isAsked", async ({ files, isAsked }) => {
  const box = withClient();
  box.write('.claude/crew.config.json', '{"project":"atlas","verify":"echo checked"}');
  box.git('add', '.');
  box.git('commit', '--quiet', '--message=Second');
  const { id } = await box.json('spec', 'Configure', '--files', files, '--body', '## Goal\n\nIt is configured.');
  await box.crew('approve', id, '--yes');
  await box.crew('run', id, '--client', 'fake');
  const name = `task-${id}`;
  await expect.poll(() => box.member(name)).toBeDefined();

  expect(await writes(box, name, '.claude/crew.config.json')).toEqual(
    isAsked ? expect.stringContaining(ASKED) : undefined,
  );
  for (const path of ['.git', join(box.repo, '.claude/crew.config.json')])
    expect(await writes(box, name, path), path).toBeDefined();
});

test('without a server that knows them, only members with no role and no limit go on', async () => {
  const box = withClient();
  await box.crew('summon', 'ada', '--client', 'fake');
  await box.crew('summon', 'bob', '--client', 'fake', '--role', 'tester');
  await box.crew('summon', 'cy', '--client', 'fake', '--permissions', 'read-only');
  await box.killCrew();
  const expectClosed = async () => {
    expect(await writes(box, 'ada', 'made')).toBeUndefined();
    expect(await writes(box, 'ada', '.git/config')).toContain('could not check');
    for (const name of ['bob', 'cy']) expect(await writes(box, name, 'made')).toContain('crew resume');
  };
  await expectClosed();
  await box.shell();
  await expectClosed();
});

test('when an upgrade removes the Node of a running crew, hooks and commands use the one on PATH', async () => {
  const box = withClient();
  const old = join(box.base, 'old');
  mkdirSync(old);
  copyFileSync(process.execPath, join(old, 'node'));
  const options = { cwd: box.repo, env: box.env, extendEnv: false, stdin: 'ignore' };
  await execa(join(old, 'node'), [box.script, 'summon', 'ada', '--client', 'fake', '--role', 'tester'], options);
  rmSync(old, { recursive: true });

  expect(await writes(box, 'ada', 'made')).toContain('A tester writes nothing');
  expect((await execa(join(box.stateDir, 'bin/crew'), ['list'], options)).stdout).toContain('ada');
});

test('a member attaches only what its client would read unasked', async () => {
  const box = withClient();
  const side = join(box.base, 'side');
  box.git('worktree', 'add', '--quiet', side);
  await box.agent('bob');
  await box.crew('summon', 'ada', '--client', 'fake', '--cwd', side);
  await box.crew('wait', 'ada', '--text', 'ready');
  const env = { CREW_TOKEN: JSON.parse(box.read('../log')).token };
  const attach = (path) => box.run(['message', 'bob', 'See.', '--file', path], { env, cwd: side });

  symlinkSync(box.write('../side/.env.local', 'A=1'), join(side, 'link.txt'));
  const doubts = {
    'link.txt': 'may hold secrets',
    [box.write('../side/.dev.vars', 'A=1')]: 'may hold secrets',
    [box.write('notes.txt', '')]: 'is in another checkout',
    [join(box.stateDir, 'roster.json')]: "is git's",
    [box.write('../outside.txt', '')]: 'is outside the project',
  };
  for (const [path, doubt] of Object.entries(doubts)) expect((await attach(path)).stderr).toContain(doubt);
  expect(await box.json('inbox')).toEqual([]);
  for (const path of ['../side/.env.example', '.crew/notes.md', '../tmp/log.txt'])
    expect((await attach(box.write(path, ''))).exitCode, path).toBe(0);
});
