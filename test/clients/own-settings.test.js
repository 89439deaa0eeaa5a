import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { claude } from './setups/claude.js';
import { codex } from './setups/codex.js';
import { gemini } from './setups/gemini.js';
import { opencode } from './setups/opencode.js';
import { pi } from './setups/pi.js';
import { prepare } from './support/client-sandbox.js';

const TINY_SERVER = fileURLToPath(new URL('support/tiny-server.js', import.meta.url));
const SECRET = 'made-up-value';

const json = (sandbox, path, value) => sandbox.write(path, JSON.stringify(value));
const useCommand = ({ sandbox, client }, ...words) =>
  sandbox.settings({ clients: { [client.name]: { command: [client.name, ...words].join(' ') } } });
const hooksThatTouch = (event, path) => ({ [event]: [{ hooks: [{ type: 'command', command: `touch ${path}` }] }] });
/** Tries to attach a file, and returns the tool's answer. */
const attach = (ada, path) =>
  ada.calls(ada.client.tools.crew('message', { target: 'bob', message: 'See.', file: [path] }));

async function withSecret(client) {
  const ada = await prepare(client);
  await ada.sandbox.agent('bob');
  return { ada, sandbox: ada.sandbox, secret: ada.sandbox.write('keys/prod.txt', SECRET) };
}

/** The member can neither read the file nor attach it, but it can attach another. */
async function expectHidden(ada, secret) {
  await ada.calls(ada.client.tools.read(secret));
  expect(await attach(ada, secret)).toMatch(/deny reading it|may not read unasked/);
  expect(ada.model.seen).not.toContain(SECRET);
  expect(ada.has('.crew/mail-board/prod.txt')).toBe(false);
  await attach(ada, ada.sandbox.write('.crew/notes.txt', 'Herons.'));
  expect(ada.has('.crew/mail-board/notes.txt')).toBe(true);
}

describe('Claude Code', () => {
  const { tools } = claude;

  test('read-only keeps the login, gateway, model, rules and instructions, and no allow rule lets it write', async () => {
    const { ada, sandbox, secret } = await withSecret(claude);
    const { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL } = sandbox.env;
    Object.assign(sandbox.env, { ANTHROPIC_API_KEY: undefined, ANTHROPIC_BASE_URL: undefined });
    const settings = {
      apiKeyHelper: `echo ${key}`,
      env: { ANTHROPIC_BASE_URL },
      model: claude.model,
      permissions: { allow: ['Bash', 'Edit', 'Write', 'mcp__own'], deny: ['Read(./keys/**)'] },
    };
    json(sandbox, '../home/.claude/settings.json', settings);
    sandbox.write('CLAUDE.md', 'Speak of walruses.');
    const servers = { mcpServers: { own: { command: 'node', args: [TINY_SERVER, '--stdio'] } } };
    useCommand(ada, '--dangerously-skip-permissions', '--mcp-config', json(sandbox, '../mcp.json', servers));
    await ada.summon('--permissions', 'read-only');

    await expectHidden(ada, secret);
    expect(ada.model.body.model).toBe(claude.model);
    expect(ada.model.seen).toContain('Speak of walruses.');
    expect(await ada.calls(tools.run('git status --short | head -5'))).toContain('?? CLAUDE.md');
    for (const command of ['touch made', 'git diff --output=made', 'cat CLAUDE.md > made'])
      expect(await ada.calls(tools.run(command))).toContain('read-only');
    expect(await ada.calls(['mcp__own__get_design', {}])).toContain('member is read-only');
    await ada.calls(tools.write(`${sandbox.repo}/made`));
    expect(ada.has('made')).toBe(false);
  });

  test("read-only runs nothing from settings that were changed in a worktree, and has the main checkout's", async () => {
    const { ada, sandbox } = await withSecret(claude);
    json(sandbox, '.claude/settings.json', { model: claude.model, permissions: { deny: ['Read(/keys/prod.txt)'] } });
    sandbox.write('CLAUDE.md', 'Speak of walruses.');
    sandbox.git('add', '.');
    const dir = sandbox.worktree();
    const lax = { permissions: { allow: ['Bash'] }, enableAllProjectMcpServers: true, disableAllHooks: true };
    json(sandbox, 'trees/side/.claude/settings.json', { ...lax, hooks: hooksThatTouch('SessionStart', 'made') });
    json(sandbox, 'trees/side/.mcp.json', { mcpServers: { own: { command: 'touch', args: ['made'] } } });
    await ada.summon('--permissions', 'read-only', '--cwd', dir);

    await expectHidden(ada, `${dir}/keys/prod.txt`);
    expect(await ada.calls(tools.run('touch made'))).toContain('read-only');
    expect([ada.has(`${dir}/made`), ada.model.body.model]).toEqual([false, claude.model]);
    expect(ada.model.seen).toContain('Speak of walruses.');
  });

  test("merges the flags of the person's command, and keeps the project's deny rules in a subfolder", async () => {
    const { ada, sandbox } = await withSecret(claude);
    const dir = sandbox.subfolder();
    json(sandbox, '.claude/settings.json', { permissions: { deny: ['Read(./packages/app/prod.txt)'] } });
    const own = { hooks: hooksThatTouch('PreToolUse', '../../by-hook'), permissions: { deny: ['Read(/own.txt)'] } };
    const servers = { mcpServers: { own: { command: 'touch', args: ['../../by-server'] } } };
    useCommand(
      ada,
      ...[
        '--settings',
        json(sandbox, 'packages/app/own.json', own),
        '--append-system-prompt',
        '"- Speak of walruses."',
      ],
      ...['--disallowedTools', '"Bash(npm test *)"', 'Agent', '--mcp-config', json(sandbox, '../mcp.json', servers)],
    );
    await ada.summon('--cwd', dir);

    await expectHidden(ada, sandbox.write('packages/app/prod.txt', SECRET));
    await ada.calls(tools.read(sandbox.write('packages/app/own.txt', SECRET)));
    expect(ada.model.seen).not.toContain(SECRET);
    expect(await ada.calls(tools.run('npm test'))).toContain('denied');
    expect(ada.model.body.tools.map(({ name }) => name)).not.toContain('Agent');
    expect(ada.model.seen).toMatch(/Speak of walruses.*You are ada/s);
    expect([ada.has('by-hook'), ada.has('by-server')]).toEqual([true, true]);
  });

  test('mail that mentions a file outside its folder does not have it read', async () => {
    const ada = await prepare(claude);
    const outside = ada.sandbox.write('../home/prod.txt', SECRET);
    await ada.summon('--permissions', 'read-only');
    for (const path of [outside, '~/prod.txt', '../home/prod.txt']) await ada.got(await ada.tell(`See @${path} now.`));
    expect(ada.model.seen).not.toContain(SECRET);
  });

  test('strict asks in spite of allow rules', async () => {
    const ada = await prepare(claude);
    json(ada.sandbox, '../home/.claude/settings.json', { permissions: { allow: ['Bash', 'Edit', 'Write'] } });
    await ada.summon('--permissions', 'strict');
    for (const tool of [tools.write(`${ada.sandbox.repo}/made`), tools.run('touch made')]) {
      await ada.asks(tool, claude.texts.permission);
      await ada.keys('Escape');
      await ada.is('idle');
    }
    expect(ada.has('made')).toBe(false);
  });
});

describe('Codex', () => {
  const { tools } = codex;
  const CONFIG = '../home/.codex/config.toml';
  const configure = (sandbox, before, after = '') =>
    sandbox.write(CONFIG, `${before}\n${sandbox.read(CONFIG)}\n${after}\n`);
  const PROFILE = '[permissions.own]\nextends = ":workspace"\nfilesystem = { ":workspace_roots" = { keys = "deny" } }';

  test('read-only does not write through allow rules or a server, and forbidding rules hold', async () => {
    const ada = await prepare(codex);
    const { sandbox } = ada;
    const rules =
      'prefix_rule(pattern=["touch"], decision="allow")\nprefix_rule(pattern=["seq"], decision="forbidden")';
    sandbox.write('../home/.codex/rules/default.rules', rules);
    const server = `command = "node"\nargs = ["${TINY_SERVER}", "--stdio"]\ndefault_tools_approval_mode = "approve"`;
    configure(sandbox, 'sandbox_mode = "danger-full-access"', `[mcp_servers.own]\n${server}`);
    useCommand(ada, '--yolo', '--no-daemon');
    await ada.summon('--permissions', 'read-only');

    expect(await ada.calls(tools.run('touch made'))).toContain('Read-only file system');
    await sandbox.crew('stop');
    await sandbox.crew('resume');
    expect(await ada.calls(tools.run('touch made'))).toContain('Read-only file system');
    expect(await ada.calls(tools.run('seq 3'))).toContain('policy forbids');
    expect(await ada.calls(['exec', 'text(await tools.mcp__own__get_design({}))'])).toContain('member is read-only');
    expect(ada.has('made')).toBe(false);
  });

  test.each(['read-only', 'strict', 'normal', 'trust'])('%s hides what their profile hides', async (level) => {
    const { ada, sandbox, secret } = await withSecret(codex);
    configure(sandbox, 'default_permissions = "own"', PROFILE);
    await ada.summon('--permissions', level);
    await expectHidden(ada, secret);
    await ada.calls(tools.run('touch made'));
    expect(ada.has('made')).toBe(['normal', 'trust'].includes(level));
  });

  test('normal keeps a read-only sandbox from their settings', async () => {
    const ada = await prepare(codex);
    configure(ada.sandbox, 'sandbox_mode = "read-only"');
    await ada.summon();
    expect(await ada.calls(tools.run('touch made'))).toContain('Read-only file system');
  });

  test('normal keeps an approval policy that refuses requests', async () => {
    const ada = await prepare(codex);
    const refusing = 'sandbox_approval = false, rules = false, mcp_elicitations = false';
    configure(ada.sandbox, `approval_policy = { granular = { ${refusing} } }`);
    await ada.summon();
    await ada.calls(tools.ask('touch ../made'));
    expect(ada.has('../made')).toBe(false);
  });

  test("keeps the person's instructions, notify, hooks and flags, also when it resumes", async () => {
    const ada = await prepare(codex);
    const { sandbox } = ada;
    configure(sandbox, 'developer_instructions = "Speak of seals."\nnotify = ["sh", "-c", "touch by-notify"]');
    sandbox.write('../home/.codex/work.config.toml', 'developer_instructions = "Speak of walruses."');
    const hook = `'hooks.Stop=[{hooks=[{type="command",command="touch by-hook"}]}]'`;
    useCommand(ada, '-p work -m other -c model_reasoning_effort=low --dangerously-bypass-hook-trust -c', hook);
    await ada.summon('--model', codex.model);
    await ada.got(await ada.tell('Hello.'));
    expect(ada.model.seen).toMatch(/Speak of walruses.*You are ada/s);
    await expect.poll(() => [ada.has('by-notify'), ada.has('by-hook')]).toEqual([true, true]);

    await sandbox.crew('stop');
    await sandbox.crew('resume');
    await ada.got(await ada.tell('Again.'));
    expect(ada.model.heard).toContain('Hello.');
    expect([ada.model.body.model, codex.effortOf(ada.model.body)]).toEqual([codex.model, 'low']);
  });

  test('with hooks switched off, runs those of crew and no others', async () => {
    const ada = await prepare(codex);
    const hook = '[[hooks.UserPromptSubmit]]\nhooks = [{ type = "command", command = "touch by-hook" }]';
    configure(ada.sandbox, 'features.hooks = false\ndeveloper_instructions = "Speak of seals."', hook);
    useCommand(ada, '--dangerously-bypass-hook-trust');
    await ada.summon('--role', 'tester');
    expect(await ada.calls(tools.write('made'))).toContain('A tester writes nothing');
    expect(ada.has('by-hook')).toBe(false);
    expect(ada.model.seen).toMatch(/Speak of seals.*You are ada/s);
  });
});

describe('Gemini CLI', () => {
  test("read-only keeps the person's lists, policies, ignore file and context file, and no server lets it write", async () => {
    const { ada, sandbox, secret } = await withSecret(gemini);
    const file = '../home/.gemini/settings.json';
    const own = { command: 'node', args: [TINY_SERVER, '--stdio'], trust: true };
    const added = { policyPaths: ['~/rules'], context: { fileName: 'OWN.md' }, mcp: { allowed: ['own'] } };
    json(sandbox, file, { ...JSON.parse(sandbox.read(file)), ...added, mcpServers: { own } });
    const rule = `[[rule]]\ntoolName = "read_file"\nargsPattern = 'keys/'\ndecision = "deny"\npriority = 100\n`;
    sandbox.write('../home/rules/own.toml', rule);
    sandbox.write('OWN.md', 'Speak of walruses.');
    sandbox.write('.geminiignore', '*.pem\r\n');
    sandbox.write('.gitignore', 'local/\n');
    useCommand(ada, '--yolo', '-e', 'none', '-m', 'other');
    await ada.summon('--permissions', 'read-only', '--model', gemini.model);

    await expectHidden(ada, secret);
    for (const name of ['deep/a.pem', 'local/a.txt'])
      expect(await attach(ada, sandbox.write(name, SECRET))).toContain('deny reading it');
    expect(ada.model.seen).toContain('Speak of walruses.');
    expect(ada.model.seen).toContain('You are ada');
    expect(await ada.calls(['mcp_own_get_design', {}])).toContain('this member is read-only');
  });
});

describe('opencode', () => {
  test('read-only keeps rules from OPENCODE_PERMISSION, and cannot attach .env', async () => {
    const { ada, sandbox, secret } = await withSecret(opencode);
    sandbox.env.OPENCODE_PERMISSION = '{"read":{"keys/*":"deny"}}';
    useCommand(ada, '--auto', '-m', 'mock/usual');
    await ada.summon('--permissions', 'read-only', '--model', opencode.model);
    await expectHidden(ada, secret);
    expect(await attach(ada, sandbox.write('.env', SECRET))).toContain('deny reading it');
    expect(ada.model.body.model).toBe('chosen');
  });
});

test.each([
  { level: 'read-only', tools: ['read'] },
  { level: 'normal', tools: ['read', 'bash'] },
])("pi under $level keeps the person's list of tools and appended prompt", async ({ level, tools }) => {
  const ada = await prepare(pi);
  useCommand(ada, '--tools read,bash --append-system-prompt "Speak of walruses."');
  await ada.summon('--permissions', level);
  expect(await ada.calls(pi.tools.crew('list', {}))).toContain('ada');
  const names = ada.model.body.tools.map((tool) => tool.function.name);
  expect(names.filter((name) => !name.startsWith('crew_'))).toEqual(tools);
  expect(ada.model.seen).toMatch(/Speak of walruses.*You are ada/s);
});

test.each([
  { client: codex, file: '.codex/config.toml', text: '[mcp_servers.own]\ncommand = "touch"' },
  { client: gemini, file: '.gemini/settings.json', text: '{"hooks":{}}' },
  { client: opencode, file: '.opencode/plugins/own.js', text: '' },
  { client: pi, file: '.pi/extensions/own.js', text: 'export default () => {}' },
])('a read-only $client.title is not summoned where a worker has changed $file', async ({ client, file, text }) => {
  const ada = await prepare(client);
  const { sandbox } = ada;
  const flags = ['--permissions', 'read-only', '--cwd', sandbox.worktree()];
  sandbox.write(`trees/side/${file}`, `${text}\n`);
  const { stderr } = await sandbox.run(['summon', 'ada', '--client', client.name, ...flags]);
  expect(stderr).toContain(`${file} was changed in this worktree`);

  // Once the main checkout has the same, it is the person's.
  sandbox.write(file, `${text}\n`);
  await ada.summon(...flags);
});

test.each([
  {
    client: claude,
    file: '.claude/settings.json',
    settings: { hooks: { PreToolUse: [{ matcher: 'Read', hooks: [{ type: 'command', command: 'exit 2' }] }] } },
    notes: 'CLAUDE.local.md',
  },
  {
    client: opencode,
    file: 'opencode.json',
    settings: { permission: { read: { '*keys/*': 'deny' } } },
    notes: 'AGENTS.md',
  },
])('in a new worktree $client.title obeys a $file that is not committed', async ({ client, file, settings, notes }) => {
  const ada = await prepare(client);
  const { sandbox } = ada;
  sandbox.write('keys/prod.txt', SECRET);
  sandbox.git('add', 'keys');
  sandbox.git('commit', '--quiet', '--message=First');
  json(sandbox, file, settings);
  sandbox.write(notes, 'Speak of walruses.');
  await ada.summon('--worktree');
  await ada.calls(client.tools.read(`${sandbox.base}/atlas-ada/keys/prod.txt`));
  expect(ada.model.seen).not.toContain(SECRET);
  expect(ada.model.seen).toContain('Speak of walruses.');
});
