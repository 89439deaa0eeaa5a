import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readText } from '../../base/files.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Permissions } from '../../protocol/members.ts';
import { hookFor, type Launched, type LaunchOptions } from '../adapter.ts';
import { crewServer, mcpEntry } from '../mcp.ts';
import { mergeSettings } from '../merge-settings.ts';
import { losesTrust } from '../worktree-settings.ts';
import { claudeReadRule, mainCheckoutRules, rulesIn, withAbsolutePaths } from './rules.ts';
import { type ClaudeSettings, layersOf, projectLayers, requireClaudeHooks, takeFlagLayer } from './settings.ts';

const HOOKS = [
  'SessionStart',
  'UserPromptSubmit',
  'PostToolUse',
  'PostToolUseFailure',
  'PermissionRequest',
  'Stop',
  'StopFailure',
  'PreToolUse',
];
const EDITORS = ['Write', 'Edit', 'NotebookEdit'];
/** The keys taken from the main checkout's settings when a worktree's are distrusted: login, gateway, model and hooks. */
const MAIN_CHECKOUT_KEYS = ['env', 'apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'model', 'hooks'];

const MODE_FLAGS: Record<Permissions, string[]> = {
  'read-only': ['--permission-mode', 'dontAsk'],
  strict: ['--permission-mode', 'manual'],
  normal: ['--permission-mode', 'acceptEdits'],
  trust: ['--dangerously-skip-permissions'],
};

export async function launchClaude(options: LaunchOptions): Promise<Launched> {
  const { servers, model, effort, session, env, cwd, root, filesDir, relay, ownArgs, sandbox } = options;
  const flag = takeFlagLayer(ownArgs, cwd);
  // A worker could have added a hook or a server to the worktree, which Claude Code would start unasked.
  const isDistrusted = await losesTrust('claude', options);
  const layers = layersOf(isDistrusted ? { ...options, cwd: root } : options, flag);
  requireClaudeHooks(options, layers);
  const settings = mergeSettings<ClaudeSettings>(
    ...(isDistrusted ? mainCheckoutSettings(root) : []),
    ...mainCheckoutRules(options),
    flag?.settings ? { ...flag.settings, ...withAbsolutePaths(flag.settings, flag.anchor) } : {},
    { permissions: { deny: rulesIn(ownArgs.takeList('--disallowedTools', '--disallowed-tools')) } },
    crewSettings(options),
  );
  const instructions = [
    ...ownInstructions(options),
    ...(isDistrusted ? projectInstructions(root) : []),
    options.briefing,
  ];
  // Passed as files, because settings may hold keys and every user of the machine can read a command line.
  const save = (name: string, text: string) => {
    writeFileSync(join(filesDir, name), text, { mode: 0o600 });
    return join(filesDir, name);
  };
  const mcpServers = Object.fromEntries([...servers, crewServer(relay)].map((each) => [each.name, mcpEntry(each)]));
  const settingsFile = save('claude-settings.json', JSON.stringify(settings));
  const instructionsFile = save('claude-instructions.md', instructions.join('\n\n'));
  const args = ['--mcp-config', JSON.stringify({ mcpServers }), '--settings', settingsFile];
  args.push('--append-system-prompt-file', instructionsFile, ...modeFlags(options));
  if (isDistrusted) {
    const sources = ownArgs.take('--setting-sources').at(-1) ?? 'user';
    args.push('--setting-sources', sources.includes('user') ? 'user' : '');
  }
  if (session) args.push(`--resume=${session}`);
  if (model) args.push(`--model=${model}`);
  if (effort) args.push(`--effort=${effort}`);
  // Without colour, a suggestion in the empty box is not dim, and crew would mistake it for the person's draft.
  const plain = env.NO_COLOR ? { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false' } : undefined;
  const confinesItself = layers
    .map(({ settings }) => settings?.sandbox?.enabled)
    .findLast((isOn) => isOn !== undefined);
  // Each command leaves its last folder in a file there, for the next one.
  const shared = sandbox && !confinesItself ? { CLAUDE_CODE_TMPDIR: sandbox.scratch } : undefined;
  // Any command may meet a rule of the person's, and only in its own words does a `cd` last until the next.
  const restrictsCommand = () => true;
  return {
    args,
    env: { ...plain, ...shared },
    restrictsCommand,
    readRule: claudeReadRule(options, settings),
    confinesItself,
  };
}

function crewSettings(options: LaunchOptions) {
  const { permissions, servers, sharedDir } = options;
  const hook = (event: string) => [{ hooks: [{ type: 'command', ...hookFor(options, event === 'PreToolUse') }] }];
  const withheld = servers.flatMap(({ name, withheld }) => withheld.map((tool) => `mcp__${name}__${tool}`));
  return {
    hooks: Object.fromEntries(HOOKS.map((event) => [event, hook(event)])),
    // This outranks the files, also when one of them is changed during the session.
    disableAllHooks: false,
    permissions: {
      allow: ['mcp__crew', ...servers.map(({ name }) => `mcp__${name}`), `Read(/${sharedDir}/**)`],
      // Both lists outrank every allow rule.
      deny: [...withheld, ...(permissions === 'read-only' ? EDITORS : [])],
      ask: permissions === 'strict' ? [...EDITORS, 'Bash'] : [],
    },
    // Text typed into the agents view would start another session, whose hook would report our id.
    disableAgentView: true,
    ...(permissions === 'trust' && { skipDangerousModePermissionPrompt: true }),
  };
}

/** Under `normal`, a mode in the person's own command stays. Any other level was chosen explicitly, and replaces that mode. */
function modeFlags({ permissions, ownArgs }: LaunchOptions): string[] {
  if (permissions === 'normal' && ownArgs.has('--permission-mode', '--dangerously-skip-permissions')) return [];
  ownArgs.take('--permission-mode');
  ownArgs.drop('--dangerously-skip-permissions');
  return MODE_FLAGS[permissions];
}

/** Claude Code takes one text to append, from either option. */
function ownInstructions({ ownArgs, cwd }: LaunchOptions): string[] {
  const fromFile = (file: string) => {
    const text = readText(resolve(cwd, file));
    if (text === undefined) throw new CrewError(`Your command for claude names ${file}, which is not in ${cwd}.`);
    return text;
  };
  return [...ownArgs.take('--append-system-prompt'), ...ownArgs.take('--append-system-prompt-file').map(fromFile)];
}

function mainCheckoutSettings(root: string): ClaudeSettings[] {
  return projectLayers(root).map(({ settings = {} }) =>
    Object.fromEntries(Object.entries(settings).filter(([key]) => MAIN_CHECKOUT_KEYS.includes(key))),
  );
}

/** The project's instructions, which Claude Code loads only together with the project's settings. */
function projectInstructions(root: string): string[] {
  const rulesDir = join(root, '.claude', 'rules');
  const rules = existsSync(rulesDir) ? readdirSync(rulesDir, { recursive: true, encoding: 'utf8' }) : [];
  const own = ['CLAUDE.md', '.claude/CLAUDE.md'].filter((name) => existsSync(join(root, name)));
  return [
    ...(own.length > 0 ? own : ['AGENTS.md']),
    ...rules.filter((name) => name.endsWith('.md')).map((name) => `.claude/rules/${name}`),
    'CLAUDE.local.md',
  ].flatMap((name) => readText(join(root, name))?.replace(/^/, () => `The project's ${name}:\n\n`) ?? []);
}
