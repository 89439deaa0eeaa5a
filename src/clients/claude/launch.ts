import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readText } from '../../base/files.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Permissions } from '../../protocol/members.ts';
import { GUARD_TIMEOUT_SECONDS, HOOK_TIMEOUT_SECONDS, type Launched, type LaunchOptions } from '../adapter.ts';
import { mcpEntry } from '../mcp.ts';
import { mergeSettings } from '../merge-settings.ts';
import { changedSettings } from '../worktree-settings.ts';
import { claudeReadRule, mainCheckoutRules, moved, rulesIn } from './rules.ts';
import { type ClaudeSettings, layersOf, projectLayers, requireClaudeHooks, takeFlagLayer } from './settings.ts';

const REPORTING_HOOKS = [
  'SessionStart',
  'UserPromptSubmit',
  'PostToolUse',
  'PostToolUseFailure',
  'PermissionRequest',
  'Stop',
  'StopFailure',
];
const EDITORS = ['Write', 'Edit', 'NotebookEdit'];
/** What the main checkout's settings bring along when they stand in for a worktree's: login, gateway, model and guards. */
const STAND_IN_KEYS = ['env', 'apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'model', 'hooks'];

const MODE_FLAGS: Record<Permissions, string[]> = {
  'read-only': ['--permission-mode', 'dontAsk'],
  strict: ['--permission-mode', 'manual'],
  normal: ['--permission-mode', 'acceptEdits'],
  trust: ['--dangerously-skip-permissions'],
};

export async function launchClaude(options: LaunchOptions): Promise<Launched> {
  const { permissions, servers, model, effort, session, env, cwd, root, filesDir, crew, ownArgs } = options;
  const flag = takeFlagLayer(ownArgs, cwd);
  // A worker could have given the worktree a hook or a server, which would write for its reviewer.
  const isDistrusted = permissions === 'read-only' && (await changedSettings('claude', options)).length > 0;
  requireClaudeHooks(options, layersOf(isDistrusted ? { ...options, cwd: root } : options, flag));
  const settings = mergeSettings<ClaudeSettings>(
    ...(isDistrusted ? standInSettings(root) : []),
    ...mainCheckoutRules(options),
    flag?.settings ? { ...flag.settings, ...moved(flag.settings, flag.anchor) } : {},
    { permissions: { deny: rulesIn(ownArgs.takeList('--disallowedTools', '--disallowed-tools')) } },
    crewSettings(options),
  );
  const instructions = [...ownInstructions(options), ...(isDistrusted ? memoryIn(root) : []), options.briefing];
  // Files, since the person's settings may hold keys, which every user can read in a command line.
  const save = (name: string, text: string) => {
    writeFileSync(join(filesDir, name), text, { mode: 0o600 });
    return join(filesDir, name);
  };
  const added = Object.fromEntries(servers.map((server) => [server.name, mcpEntry(server)]));
  const mcp = { mcpServers: { ...added, crew: { command: crew[0], args: [...crew.slice(1), 'mcp'] } } };
  const args = [
    ...['--mcp-config', JSON.stringify(mcp)],
    ...['--settings', save('claude-settings.json', JSON.stringify(settings))],
    ...['--append-system-prompt-file', save('claude-instructions.md', instructions.join('\n\n'))],
    ...modeFlags(options),
  ];
  if (isDistrusted) {
    const sources = ownArgs.take('--setting-sources').at(-1) ?? 'user';
    args.push('--setting-sources', sources.includes('user') ? 'user' : '');
  }
  if (session) args.push(`--resume=${session}`);
  if (model) args.push(`--model=${model}`);
  if (effort) args.push(`--effort=${effort}`);
  // Without colour a suggestion in the empty box is not dim, and would pass for a draft.
  const plain = env.NO_COLOR ? { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false' } : undefined;
  return { args, env: plain, readRule: claudeReadRule(options, settings) };
}

function crewSettings({ permissions, unasked, servers, sharedDir, hookCommand, guardCommand }: LaunchOptions) {
  const hook = (command: string, timeout: number) => [{ hooks: [{ type: 'command', command, timeout }] }];
  const commands = permissions === 'normal' ? unasked.map((command) => `Bash(${command} *)`) : [];
  const withheld = servers.flatMap(({ name, withheld }) => withheld.map((tool) => `mcp__${name}__${tool}`));
  return {
    hooks: {
      ...Object.fromEntries(REPORTING_HOOKS.map((event) => [event, hook(hookCommand, HOOK_TIMEOUT_SECONDS)])),
      PreToolUse: hook(guardCommand, GUARD_TIMEOUT_SECONDS),
    },
    // This outranks the files, also when one of them is changed during the session.
    disableAllHooks: false,
    permissions: {
      allow: ['mcp__crew', ...servers.map(({ name }) => `mcp__${name}`), `Read(/${sharedDir}/**)`, ...commands],
      // Both lists outrank every allow rule.
      deny: [...withheld, ...(permissions === 'read-only' ? EDITORS : [])],
      ask: permissions === 'strict' ? [...EDITORS, 'Bash'] : [],
    },
    // Text typed into the agents view would start another session, whose hook would report our id.
    disableAgentView: true,
    ...(permissions === 'trust' && { skipDangerousModePermissionPrompt: true }),
  };
}

/** A mode in the person's own command is what `normal` means to them. Every other level was asked for by name. */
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

function standInSettings(root: string): ClaudeSettings[] {
  return projectLayers(root).map(({ settings = {} }) =>
    Object.fromEntries(Object.entries(settings).filter(([key]) => STAND_IN_KEYS.includes(key))),
  );
}

/** The project's instructions, which Claude Code loads only together with the project's settings. */
function memoryIn(root: string): string[] {
  const rulesDir = join(root, '.claude', 'rules');
  const rules = existsSync(rulesDir) ? readdirSync(rulesDir, { recursive: true, encoding: 'utf8' }) : [];
  const own = ['CLAUDE.md', '.claude/CLAUDE.md'].filter((name) => existsSync(join(root, name)));
  return [
    ...(own.length > 0 ? own : ['AGENTS.md']),
    ...rules.filter((name) => name.endsWith('.md')).map((name) => `.claude/rules/${name}`),
    'CLAUDE.local.md',
  ].flatMap((name) => readText(join(root, name))?.replace(/^/, () => `The project's ${name}:\n\n`) ?? []);
}
