import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { declarationOf, parseCommand } from '../support/commands.js';
import { Sandbox } from '../support/sandbox.js';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const SKILLS = readdirSync(new URL('../../plugin/skills', import.meta.url)).map((name) => {
  const [, head, text] = /^---\n(.*?)\n---\n(.*)/s.exec(read(`plugin/skills/${name}/SKILL.md`));
  return { name, fields: parse(head), text: text.trim() };
});
const NAMES = SKILLS.map(({ name }) => name);
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, match]) => match);

test.each(SKILLS)('$name names only commands, flags and skills that exist', ({ fields, text }) => {
  const commands = found(text, /`crew ([^`]+)`/g);
  expect(commands).not.toEqual([]);
  for (const command of commands) expect(() => parseCommand(split(command)), command).not.toThrow();
  expect(NAMES).toEqual(expect.arrayContaining(found(text, /`crew skill show ([a-z-]+)`/g)));
  expect(NAMES).toEqual(expect.arrayContaining(found(text, /`([a-z-]+)` skill/g)));

  // What it lets run unasked is a command of crew's each time, and never one of the person's.
  for (const rule of fields['allowed-tools']?.split(', ') ?? []) {
    const [, command] = /^Bash\(crew ([\w -]+?)(?: \*)?\)$/.exec(rule);
    expect(declarationOf(parseCommand(split(command)).op).personOnly, rule).toBeUndefined();
  }
});

test("crew lists and shows the plugin's own files, and has the plugin's version", async () => {
  const box = new Sandbox();
  const listed = await box.json('skill', 'list');
  expect(listed.toSorted((a, b) => a.name.localeCompare(b.name))).toEqual(
    SKILLS.map(({ fields: { name, description } }) => ({ name, description })),
  );
  for (const { name, text } of SKILLS) expect(await box.crew('skill', 'show', name)).toBe(`${text}\n`);
  expect(await box.run(['skill', 'show', 'sepc'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean "spec"?'),
  });
  expect((await box.crew('--version')).trim()).toBe(JSON.parse(read('plugin/.claude-plugin/plugin.json')).version);
});

test("a briefing has the duties of its role's skill, and only the coordinator's names the others", async () => {
  const box = new Sandbox();
  for (const role of ['coordinator', 'worker', 'tester']) {
    await box.crew('summon', role, '--role', role, '--', 'cat');
    const briefing = box.read(`.crew/members/${role}/CREW.md`) + box.read(`.crew/members/${role}/START.md`);
    const [duties, rest] = SKILLS.find(({ name }) => name === role).text.split(/\n+<!-- end of brief -->\n+## .*\n+/);
    expect(briefing).toContain(`crew: ${role}. ${duties}`);
    expect(briefing).not.toContain(rest);
    expect(/skill_show[\s\S]*- spec: [\s\S]*- feature-map: /.test(briefing)).toBe(role === 'coordinator');
  }
});

test("the plugin's hook calls crew, except where there is none or a task's member has its own hook", () => {
  const box = new Sandbox();
  const { command } = JSON.parse(read('plugin/hooks/hooks.json')).hooks.PreToolUse[0].hooks[0];
  const hook = (env) =>
    execaSync(join(box.bin, 'sh'), ['-c', command], { env: { ...box.env, ...env }, extendEnv: false, all: true }).all;
  expect(hook()).toBe('');
  box.write('../bin/crew', '#!/bin/sh\necho "$@"\n', { mode: 0o755 });
  // A shell pane has a token too, and nothing else guards a client that is started in it.
  for (const env of [{}, { CREW_TASK: '001' }, { CREW_TOKEN: 'token' }]) expect(hook(env)).toBe('hook scope');
  expect(hook({ CREW_TOKEN: 'token', CREW_TASK: '001' })).toBe('');
});
