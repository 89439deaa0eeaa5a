import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { namesIn, readText } from '../../base/files.ts';
import { ignorePatternCovers } from '../../base/glob.ts';
import { resolveLinks } from '../../base/inside.ts';
import type { Permissions } from '../../protocol/members.ts';
import { doorIn, type LaunchOptions, type ReadRule } from '../adapter.ts';
import { mergeSettings } from '../merge-settings.ts';
import { type CodexSettings, codexHome, type PermissionProfile } from './config.ts';

type Filesystem = NonNullable<PermissionProfile['filesystem']>;

const BYPASS = '--dangerously-bypass-approvals-and-sandbox';
const SANDBOX = ['-s', '--sandbox'];
const APPROVAL = ['-a', '--ask-for-approval'];
const WHOLE_MODES = [BYPASS, '--yolo', '--full-auto', '--approve-for-me'];
const MAX_PROFILE_DEPTH = 20;

/** The flags of a level, and the settings that go with them. `--sandbox` would drop the person's permission profile. */
export function codexPermissions(options: LaunchOptions, settings: CodexSettings) {
  const { permissions, ownArgs, sandbox } = options;
  const { sandbox_mode: mode, approval_policy: policy, default_permissions: profile } = settings;
  const isStricter = mode === 'read-only' || profile === ':read-only' || typeof policy === 'object';
  const hasOwnMode = permissions === 'normal' && (isStricter || ownArgs.has(...SANDBOX, ...APPROVAL, ...WHOLE_MODES));
  if (!sandbox || sandbox.kind === 'checks' || ownProfile(settings) || hasOwnMode)
    return { ...withOwnSandbox(options, settings), confinesItself: true };
  ownArgs.take(...SANDBOX, ...APPROVAL);
  ownArgs.drop(...WHOLE_MODES);
  // No sandbox can be entered from inside Codex's. Should crew's hook ever be passed over, bash enters by this variable.
  const config = { 'shell_environment_policy.set.BASH_ENV': sandbox.enter };
  return {
    flags: ['-s', 'danger-full-access', '-a', permissions === 'normal' ? 'on-request' : 'never'],
    config,
    confinesItself: false,
  };
}

function withOwnSandbox({ permissions, ownArgs, hookFile, filesDir }: LaunchOptions, settings: CodexSettings) {
  const own = ownProfile(settings);
  if (permissions === 'normal') {
    // Under `normal`, a mode in the person's own command stays.
    if (ownArgs.has(...WHOLE_MODES)) return { flags: [], config: {} };
    // A stricter mode in the person's settings stays too, so crew adds no flag that would override it.
    const { sandbox_mode: mode, approval_policy: policy, default_permissions: profile } = settings;
    const keepsSandbox = own || ownArgs.has(...SANDBOX) || mode === 'read-only' || profile === ':read-only';
    const keepsApproval = ownArgs.has(...APPROVAL) || policy === 'untrusted' || typeof policy === 'object';
    const flags = [...(keepsSandbox ? [] : ['-s', 'workspace-write']), ...(keepsApproval ? [] : ['-a', 'on-request'])];
    if (keepsSandbox) return { flags, config: {} };
    mkdirSync(doorIn(filesDir), { recursive: true });
    const config = { 'shell_environment_policy.set.CREW_DOOR': doorIn(filesDir) };
    return { flags: [...flags, '--add-dir', doorIn(filesDir)], config };
  }
  ownArgs.take(...SANDBOX, ...APPROVAL);
  ownArgs.drop(...WHOLE_MODES);
  const withProfile = (profile: object) => ({
    flags: ['-a', permissions === 'strict' ? 'on-request' : 'never'],
    config: { default_permissions: 'crew', 'permissions.crew': profile },
  });
  const filesystem = limitedTo(permissions, own?.filesystem ?? {});
  if (permissions === 'trust') {
    if (deniedPatterns(filesystem).length === 0) return { flags: [BYPASS], config: {} };
    return withProfile({ filesystem: { ...filesystem, ':root': 'write' }, network: { enabled: true } });
  }
  // Codex runs a command that an allow rule matches outside its sandbox, unless the sandbox hides some file.
  if (permissions === 'read-only') filesystem[hookFile] = 'deny';
  return withProfile({ ...((!own || own.extends) && { extends: ':read-only' }), filesystem });
}

export function codexReadRule({ cwd, root, env }: LaunchOptions, settings: CodexSettings): ReadRule {
  const home = resolveLinks(env.HOME || homedir());
  const patterns = deniedPatterns(ownProfile(settings)?.filesystem ?? {}).flatMap((pattern) =>
    [cwd, root].map((dir) =>
      resolve(pattern.replace(/^~/, () => home).replace(/^:(workspace|project)_roots/, () => dir)),
    ),
  );
  return (path) =>
    patterns.some((pattern) => ignorePatternCovers(resolveLinks(pattern), '/', path)) ? 'deny' : undefined;
}

/** Whether a command has the first word of a rule that forbids, or asks. Any other is wrapped, since Codex would ask about `rm -f`. */
export function codexCommandRule({ cwd, root, env }: LaunchOptions) {
  const dirs = [codexHome(env), '/etc/codex', ...[cwd, root].map((dir) => join(dir, '.codex'))].map((dir) =>
    join(dir, 'rules'),
  );
  return (command: string): boolean => {
    const texts = dirs.flatMap((dir) => namesIn(dir).map((name) => readText(join(dir, name)) ?? ''));
    const rules = [
      ...texts.flatMap((text) => text.split('prefix_rule')),
      ...(readText('/etc/codex/requirements.toml')?.split('pattern') ?? []),
    ];
    const words = command.split(/[^\w.+-]+/);
    const firstWordsOf = (rule: string) => /\[\s*(\[[^\]]*|[^,\]]*)/.exec(rule)?.[1]?.match(/[\w.+-]+/g) ?? words;
    return rules.some(
      (rule) => /["'](forbidden|prompt)["']/.test(rule) && firstWordsOf(rule).some((word) => words.includes(word)),
    );
  };
}

/** The person's chosen profile, merged with those that it extends. The result extends a built-in profile, or none. */
function ownProfile({ default_permissions: chosen, permissions = {} }: CodexSettings): PermissionProfile | undefined {
  const chain: PermissionProfile[] = [];
  for (let name = chosen; name && permissions[name] && chain.length < MAX_PROFILE_DEPTH; name = chain[0]!.extends)
    chain.unshift(permissions[name]!);
  return chain[0] && { ...mergeSettings(...chain), extends: chain[0].extends };
}

/** A path that the person's profile denies stays denied. Its other paths are writable under `trust`, and otherwise read-only. */
function limitedTo<Table extends Filesystem>(permissions: Permissions, table: Table): Table {
  const limited = Object.entries(table).map(([path, access]) => {
    if (typeof access === 'object') return [path, limitedTo(permissions, access)];
    return [path, access === 'read' || access === 'write' ? (permissions === 'trust' ? 'write' : 'read') : access];
  });
  return Object.fromEntries(limited);
}

function deniedPatterns(table: Filesystem, parent = ''): string[] {
  return Object.entries(table).flatMap(([path, access]) => {
    if (typeof access === 'object') return deniedPatterns(access, path);
    return access === 'deny' || access === 'none' ? join(parent, path) : [];
  });
}
