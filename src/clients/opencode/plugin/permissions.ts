import { quote } from 'shlex';
import type { Permissions } from '../../../protocol/members.ts';
import { wrappersIn } from '../../adapter.ts';
import type { PluginOptions } from '../../hooks/plugin-options.ts';
import { TOOL_PREFIX } from '../../hooks/unasked.ts';
import { isServerTool, type Server } from '../../mcp.ts';
import type { Action, Rules } from '../reading.ts';
import type { Config } from './api.ts';

type Rule = Rules[string];

/** `invalid` is how opencode tells the model that a tool does not exist. */
const HARMLESS_TOOLS = ['read', 'grep', 'glob', 'list', 'skill', 'todowrite', 'invalid'];

const toolPrefix = ({ name }: Server) => `${name}_`;

export function isHarmless(tool: string, { servers }: PluginOptions): boolean {
  return HARMLESS_TOOLS.includes(tool) || tool.startsWith(TOOL_PREFIX) || isServerTool(tool, servers, toolPrefix);
}

/**
 * opencode asks about commands, not about redirections: `> file` and `npm test > file` would write anywhere unasked.
 * Such a line gets `:` in front, a command that does nothing and that no rule allows, so that opencode asks.
 */
export function exposeRedirections(line: string, { permissions }: PluginOptions): string {
  const redirects = line.replace(/>&\d|> ?\/dev\/null(?=\s|;|$)/g, '').includes('>');
  return redirects && permissions !== 'trust' ? `: ; ${line}` : line;
}

/** Puts the permission level's rules first, then the configured rules, limited to what the level allows. */
export function applyPermissions(config: Config, options: PluginOptions): void {
  const { permissions, servers, sharedDir, filesDir, sandbox } = options;
  const level = rulesOf(options, Object.keys(config.mcp ?? {}));
  const folders = [sharedDir, filesDir, ...(sandbox ? [sandbox.scratch] : [])];
  const rules: Rules = { ...level };
  for (const [name, rule] of Object.entries(limitedTo(permissions, level, config.permission))) {
    const isPartial = typeof rule === 'object' && name in level && !('*' in rule);
    // The last matching rule wins, so a configured rule is deleted and added again at the end.
    if (name !== '*' || !(name in level)) delete rules[name];
    rules[name] = isPartial ? { ...patternsOf(level[name]), ...rule } : rule;
  }
  const { external_directory: outside, ...rest } = rules;
  config.permission = {
    ...rest,
    external_directory: { ...patternsOf(outside), ...Object.fromEntries(folders.map((dir) => [`${dir}/*`, 'allow'])) },
    [`${TOOL_PREFIX}*`]: 'allow',
    ...Object.fromEntries(servers.flatMap(rulesForServer)),
  };
  for (const agent of Object.values(config.agent ?? {}))
    if (agent?.permission) agent.permission = limitedTo(permissions, level, agent.permission);
}

function rulesForServer(server: Server): [string, Action][] {
  const prefix = toolPrefix(server);
  return [[`${prefix}*`, 'allow'], ...server.withheld.map((tool): [string, Action] => [prefix + tool, 'deny'])];
}

/** Unless told otherwise, opencode allows all but reading secrets and leaving the project. */
function rulesOf({ permissions, filesDir, sandbox }: PluginOptions, servers: string[]): Rules {
  const all = (names: string[], action: Action) => Object.fromEntries(names.map((name) => [name, action]));
  const wrapped = wrappersIn(filesDir).map((script) => `${quote(script)} *`);
  if (permissions === 'trust') return {};
  if (permissions === 'read-only') {
    const read: Rule = { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny', '*.env.example': 'allow' };
    const bash: Rule = { '*': 'deny', [wrapped[1]!]: 'allow' };
    return { '*': 'deny', ...all(HARMLESS_TOOLS, 'allow'), read, ...(sandbox && { bash }) };
  }
  const asked = all(['bash', 'webfetch', 'websearch', ...servers.map((server) => `${server}_*`)], 'ask');
  if (permissions === 'strict') return { ...asked, edit: 'ask' };
  return { ...asked, bash: { '*': 'ask', ...all(wrapped, 'allow') } };
}

/** Configured rules may tighten any level. Only `normal` lets them allow more, and then by pattern, not wholesale. */
function limitedTo(permissions: Permissions, level: Rules, configured: Rules = {}): Rules {
  if (permissions === 'trust') return configured;
  const limit = (name: string, pattern: string, action: Action): [string, Action][] => {
    if (action === 'deny') return [[pattern, action]];
    if (permissions === 'read-only') return action === 'ask' && pattern !== '*' ? [[pattern, 'deny']] : [];
    if (name === '*' && action === 'allow') return [];
    if (!(name in level)) return [[pattern, action]];
    if (pattern === '*') return Object.entries(patternsOf(level[name]));
    return [[pattern, permissions === 'strict' ? 'ask' : action]];
  };
  const limited = Object.entries(configured).flatMap(([name, rule]) => {
    const kept = Object.entries(patternsOf(rule)).flatMap(([pattern, action]) => limit(name, pattern, action));
    if (kept.length === 0) return [];
    // Some permissions take no patterns.
    return [[name, kept.length === 1 && kept[0]![0] === '*' ? kept[0]![1] : Object.fromEntries(kept)]];
  });
  return Object.fromEntries(limited);
}

function patternsOf(rule: Rule = {}): Record<string, Action> {
  return typeof rule === 'string' ? { '*': rule } : rule;
}
