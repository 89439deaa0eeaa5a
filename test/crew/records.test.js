import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPORT_IDLE, Sandbox } from '../support/sandbox.js';

const CLAUDE_AGENT = `\ufeff---\r\nname: Reviewer\r\ndescription: Use when: <example>user: "review"</example>\r\ntools: Read, Grep\r\nmodel: sonnet\r\ncolor: red\r\n---\r\n\r\nFind the bugs.\r\n`;

/** Stand-ins for clients, which print their arguments. */
function withClients(box, ...names) {
  for (const name of names)
    box.write(
      `../bin/${name}`,
      `#!/bin/sh\nprintf "%s\\n" "$@" > "args-$CREW_AGENT"; ${REPORT_IDLE}; echo up; exec cat\n`,
      {
        mode: 0o755,
      },
    );
  return async (name, ...flags) => {
    const member = await box.json('summon', name, ...flags);
    await box.crew('wait', name, '--text', 'up');
    return { ...member, args: box.read(`args-${name}`) };
  };
}

test('a Claude Code agent file imports as it is, and exports and deletes again', async () => {
  const box = new Sandbox();
  box.write('agent.md', CLAUDE_AGENT);
  await box.crew('persona', 'import', 'agent.md');
  const persona = {
    name: 'reviewer',
    client: 'claude',
    model: 'sonnet',
    permissions: 'read-only',
    description: 'Use when: <example>user: "review"</example>',
  };
  expect(await box.json('persona', 'show', 'REVIEWER')).toEqual({
    ...persona,
    ...{
      tier: 'critical',
      document: '06-review.md',
      access: 'read',
      rung: 'REVIEW',
      room: 'qa-lab',
      judge: 'findings',
    },
    instructions: 'Find the bugs.',
  });
  const exported = await box.crew('persona', 'export', 'reviewer');
  expect(exported).toContain('color: red');
  expect((await box.run(['persona', 'import', '-'], { input: exported.replace('bugs', 'faults') })).stderr).toContain(
    '--force',
  );
  await box.crew('persona', 'delete', 'reviewer');
  expect((await box.json('persona', 'show', 'reviewer')).instructions).toContain('adversarial pass');
  expect(readdirSync(join(box.home, '.config/crew/personas'))).toEqual([expect.stringMatching(/\.bak$/)]);
});

test('a folder of agent files imports whole or not at all, no-break spaces included', async () => {
  const box = new Sandbox();
  box.write('agents/a.md', '---\npermissions:\u00a0read-only\ntools:\n\u00a0\u00a0- Read\n---\nx');
  box.write('agents/notes.txt', '');
  box.write('agents/b.md', '---\nname: A\n---\nx');
  expect((await box.run(['persona', 'import', 'agents'])).stderr).toContain('Two files');
  box.write('agents/b.md', 'x');
  expect(await box.json('persona', 'import', 'agents')).toMatchObject({ names: ['a', 'b'] });
  expect(await box.json('persona', 'show', 'a')).toMatchObject({ permissions: 'read-only' });
});

test.each([
  ['---\nname: a\n', 'no closing'],
  ['---\nname: a\nrole: [\n---\nx', 'not valid YAML'],
  ['---\nname: ../evil\n---\nx', 'is not a name'],
  ['---\nname: a\nrole: boss\n---\nx', 'no role "boss"'],
  ['---\nname: a\n---\n', 'no instructions'],
  ['---\nname: a\naccess: write\n---\nx', 'access must be one of read, run, edit, not "write"'],
  ['---\nname: a\ndocument: ../plan.md\n---\nx', 'a file name with no folder'],
  ['---\nname: a\npassMark: high\n---\nx', 'passMark must be a number'],
  ['---\nname: a\nservers: [playwright, jira]\n---\nx', 'one of playwright, figma, not "jira"'],
])('the persona %j is refused, and nothing is saved', async (input, cause) => {
  const box = new Sandbox();
  expect(await box.run(['persona', 'import', '-'], { input })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(await box.json('persona', 'list')).toHaveLength(19);
});

test('every specialist has a stage and a document of its own, and init copies none of them', async () => {
  const box = new Sandbox();
  await box.crew('init', '--only', 'plans');
  expect(readdirSync(join(box.home, '.config/crew/personas'))).toEqual(['lead.md']);
  const specialists = (await box.json('persona', 'list')).filter(({ name }) => name !== 'lead');
  const named = (wanted) => specialists.filter(wanted).map(({ name }) => name);
  expect(named(({ tier, document, access, rung, room }) => tier && document && access && rung && room)).toHaveLength(
    18,
  );
  expect(new Set(specialists.map(({ document }) => document)).size).toBe(18);
  expect(named(({ access }) => access === 'edit')).toEqual(['developer', 'investigator', 'shipper']);
  expect(await box.crew('persona', 'list')).toMatch(/TIER +ACCESS[\s\S]*\nplanner +- +- +critical +read /);
  for (const [name, count] of Object.entries({ 'plan-challenger': 6, 'spec-challenger': 8 }))
    expect((await box.crew('persona', 'export', name)).match(/## Vector \d: /g)).toHaveLength(count);
});

test("a specialist is chosen by --persona alone, until the person's own takes its name", async () => {
  const box = new Sandbox();
  const summon = withClients(box, 'claude');
  expect(await summon('reviewer')).toMatchObject({ persona: null, permissions: 'normal' });
  expect(await summon('ada', '--persona', 'reviewer')).toMatchObject({ persona: 'reviewer', permissions: 'read-only' });
  expect(box.read('.crew/members/ada/CREW.md')).toContain('adversarial pass');

  const add = () => box.run(['persona', 'add', 'planner'], { input: '---\naccess: edit\n---\nPlan less.' });
  expect((await add()).exitCode).toBe(0);
  expect((await add()).stderr).toContain('already');
  expect(await box.json('persona', 'show', 'planner')).toMatchObject({ access: 'edit', document: '01-plan.md' });
  expect(await summon('planner')).toMatchObject({ persona: 'planner', permissions: 'normal' });
  expect(box.read('.crew/members/planner/CREW.md')).toContain('Plan less.');
});

test('the summon dialog says that a reading specialist changes nothing', async () => {
  const box = new Sandbox();
  withClients(box, 'claude');
  const terminal = box.open();
  terminal.press('F12', '/', 'personas', 'Enter');
  await terminal.shows('architect Reviews structure');
  terminal.press('Enter');
  await terminal.shows('It can read, but not change anything.');
});

test('a missing server is named by summon and doctor, and only the person can set one', async () => {
  const box = new Sandbox();
  const summon = withClients(box, 'claude', 'grok');
  const doctor = async (name) =>
    JSON.parse((await box.run(['doctor', '--json'])).stdout).checks.find((check) => check.name === name);
  const install = expect.stringContaining('npm install -g @playwright/mcp');
  const none = expect.not.stringMatching(/crew-(playwright|figma)/);
  expect(await summon('a', '--persona', 'browser-qa')).toMatchObject({ notes: [install], args: none });
  expect(await summon('b', '--persona', 'designer')).toMatchObject({ notes: [], args: none });
  expect(await doctor('playwright')).toMatchObject({ status: 'note', detail: install });

  const path = box.write('../bin/playwright-mcp', '', { mode: 0o755 });
  expect(await doctor('playwright')).toMatchObject({ status: 'ok', detail: path });
  expect(await summon('c', '--persona', 'browser-qa')).toMatchObject({
    notes: [],
    args: expect.stringContaining(path),
  });
  expect(await summon('d', '--persona', 'planner')).toMatchObject({ args: none });
  expect((await summon('e', '--persona', 'browser-qa', '--client', 'grok')).notes).toContainEqual(
    expect.stringContaining("cannot give Playwright's MCP server to Grok Build"),
  );

  box.settings({ servers: { playwright: 'http://127.0.0.1:1/mcp', figma: 'no-such-server' } });
  expect((await summon('f', '--persona', 'browser-qa')).args).toContain('http://127.0.0.1:1/mcp');
  expect(await summon('g', '--persona', 'design-reviewer')).toMatchObject({
    notes: [expect.stringContaining('kept from a read-only member')],
    args: none,
  });
  expect(await doctor('figma')).toMatchObject({ status: 'fault', detail: expect.stringContaining('"no-such-server"') });

  box.write('.crew/settings.json', '{ "servers": { "figma": "true" } }');
  expect((await doctor('settings')).detail).toContain('has no setting "servers"');
});

test("a briefing is built from the person's records, under .crew and nowhere else", async () => {
  const box = new Sandbox();
  const summon = withClients(box, 'claude');
  await box.run(['persona', 'add', 'flint'], { input: '---\nrole: worker\n---\nBe terse.' });
  await box.run(['communication', 'edit'], { env: { EDITOR: 'echo Speak softly. >>' } });
  await box.run(['workflow', 'edit'], { input: 'Measure twice.' });
  await box.run(['client-instructions', 'edit', 'claude'], { input: 'Use plan mode.' });
  expect(await summon('Flint')).toMatchObject({ persona: 'flint', role: 'worker' });
  expect(box.read('.crew/members/flint/CREW.md')).toMatch(
    /You are Flint[\s\S]*Be terse\.[\s\S]*crew: worker[\s\S]*Speak softly\./,
  );
  expect(box.read('.crew/members/flint/START.md')).toMatch(/Measure twice\.[\s\S]*Use plan mode\./);
  expect(box.git('status', '--porcelain')).toBe('?? args-Flint');
  expect(await box.crew('workflow', 'reset')).toContain('Yours is kept');
  expect(await box.crew('workflow', 'show')).toContain('Read the mission');
});

test("the client is the one named, else the forced one, else the persona's; a persona never raises permissions", async () => {
  const box = new Sandbox();
  const summon = withClients(box, 'claude', 'codex');
  await box.run(['persona', 'add', 'p'], { input: '---\nclient: codex\nmodel: m1\npermissions: trust\n---\nx' });
  await box.run(['persona', 'add', 'chief'], { input: '---\nclient: codex\nrole: lead\n---\nx' });
  expect(await summon('a')).toMatchObject({ client: 'claude' });
  expect(await summon('b', '--persona', 'p')).toMatchObject({
    client: 'codex',
    permissions: 'normal',
    args: expect.stringContaining('m1'),
  });
  box.settings({ forcedClient: 'claude' });
  expect(await summon('c', '--persona', 'p')).toMatchObject({
    client: 'claude',
    args: expect.not.stringMatching(/model.m1/),
  });
  expect(await box.json('start', '--client', 'codex')).toMatchObject({
    name: 'lead',
    client: 'codex',
    persona: 'chief',
  });
  expect((await box.run(['summon', 'd', '--persona', 'chif'])).stderr).toContain('Did you mean "chief"?');
});

test('a client defined in settings is read by its screen patterns', async () => {
  const box = new Sandbox();
  const script =
    'echo "args $*"; while printf "ok> " && read line; do echo "$line" >> got; printf "Allow? "; read answer; done';
  box.write('../bin/mine', `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const patterns = { idle: 'ok>.*(?![\\s\\S])', blocked: 'Allow\\?(?![\\s\\S])', emptyBox: '^ok>$' };
  box.settings({ clients: { mine: { command: 'mine', model: '-m {model}', ...patterns } } });
  expect((await box.run(['summon', 'a', '--client', 'mine', '--permissions', 'read-only'])).stderr).toContain(
    'clients.mine.permissions',
  );
  await box.crew('summon', 'a', '--client', 'mine', '--model', '$& two');
  await box.crew('wait', 'a', '--state', 'idle', '--text', 'args -m \\$& two');
  await box.crew('keys', 'a', 'x');
  const sent = await box.send('a', 'hello');
  expect(sent.reason).toBe('draft');
  await box.crew('keys', 'a', 'Backspace');
  expect(await box.json('wait', 'a', '--state', 'blocked')).toMatchObject({ detail: 'Allow?' });
  expect(box.read('got')).toBe(`[crew ${sent.id} from person] hello\n`);
});

test('init seeds templates once, and --force refreshes them with a backup; kb finds notes', async () => {
  const box = new Sandbox();
  expect((await box.json('init', '--only', 'plans')).changes).toHaveLength(4);
  await box.crew('init');
  await box.run(['workflow', 'edit'], { input: 'Mine.' });
  expect([(await box.json('init')).changes, await box.crew('workflow', 'show')]).toEqual([[], 'Mine.']);
  expect((await box.json('init', '--force')).changes).toEqual([expect.stringContaining('yours is kept')]);
  const path = box.write('.crew/kb/deploy.md', '# Deploying\n\nThe staging Token rotates weekly.\n');
  expect(await box.json('kb', 'token staging')).toEqual([{ path, line: 3, text: 'The staging Token rotates weekly.' }]);
  const terminal = box.open();
  terminal.press('F12', '/', 'kb staging', 'Enter');
  await terminal.shows('deploy.md The staging Token');
});

test("an agent cannot change the records that brief agents, and the person's own shell can", async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  for (const env of [ada.env, { CLAUDECODE: '1' }])
    expect((await box.run(['workflow', 'edit'], { env, input: 'x' })).exitCode).toBe(1);
  await box.shell();
  await box.crew('keys', 'sh', 'echo x | crew workflow edit', 'Enter');
  await box.crew('wait', 'sh', '--text', 'Saved');
});

test("a persona's limits hold in Claude Code's other spellings, and a mistyped one is refused", async () => {
  const box = new Sandbox();
  const imported = (line) =>
    box.run(['persona', 'import', '-', '--force'], { input: `---\nname: p\n${line}\n---\nLook.` });
  for (const line of ['disallowedTools: Write, Edit', 'permissionMode: plan']) {
    await imported(line);
    expect((await box.json('persona', 'show', 'p')).permissions).toBe('read-only');
  }
  expect((await imported('permission: read-only')).stderr).toContain('would not limit it');
});

test('start brings a stopped lead back, and a deleted persona does not keep a member from resuming', async () => {
  const box = new Sandbox();
  const summon = withClients(box, 'claude');
  await box.run(['persona', 'import', '-'], { input: '---\nname: ada\n---\nLook.' });
  await summon('ada');
  await box.crew('start');
  await box.crew('persona', 'delete', 'ada');
  await box.crew('stop');
  expect((await box.json('start')).notes).toEqual(['lead was stopped, and is back.']);
  expect(await box.json('resume')).toEqual({ resumed: ['ada'], failed: [] });
});

test("a confined member cannot read the person's shell", async () => {
  const box = new Sandbox();
  box.write('../bin/claude', '#!/bin/sh\ncrew screen mine; exec cat\n', { mode: 0o755 });
  await box.shell('mine');
  await box.crew('summon', 'ada');
  await box.crew('wait', 'ada', '--text', 'own shell|\\$ ');
  expect(await box.crew('screen', 'ada')).toContain("the person's own shell");
});

test('kb passes over a note that is not text, and follows no link out of the repository', async () => {
  const box = new Sandbox();
  box.write('.crew/kb/binary.md', 'walrus\0');
  const note = box.write('.crew/kb/note.md', 'A walrus.\n');
  box.write('../private/secret.md', 'Another walrus.\n');
  symlinkSync(join(box.base, 'private'), join(box.repo, '.crew/mail-board'));
  expect(await box.json('kb', 'walrus')).toEqual([{ path: note, line: 1, text: 'A walrus.' }]);
});
