import { quote } from 'shlex';
import type { Permissions } from '../../protocol/members.ts';
import { type LaunchOptions, wrappersIn } from '../adapter.ts';

type Rule = Record<string, string | string[] | number>;

const SHELL = 'run_shell_command';
export const READERS = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search', 'update_topic'];
// The highest priority that matches wins, among these rules and the person's own alike.
const allowServer = (mcpName: string): Rule => ({ mcpName, toolName: '*', decision: 'allow', priority: 2 });
const allowWrapped = (commandPrefix: string[]): Rule => ({
  toolName: SHELL,
  commandPrefix,
  decision: 'allow',
  priority: 1,
});
const rulesWith = (wrappers: string[], hasCopy: boolean): Partial<Record<Permissions, Rule[]>> => ({
  // Gemini's plan mode is not used, because the model can ask to leave it.
  'read-only': [
    { toolName: ['write_file', 'replace', ...(hasCopy ? [] : [SHELL])], decision: 'deny', priority: 999 },
    ...(hasCopy ? [allowWrapped(wrappers.slice(1))] : []),
    { toolName: READERS, decision: 'allow', priority: 1 },
    { toolName: '*', decision: 'deny', priority: 0 },
  ],
  normal: [allowWrapped(wrappers)],
});

/** The rules of a level, as a policy file. */
export function policyFor({ permissions, servers, filesDir, sandbox }: LaunchOptions): string {
  const allowed = ['crew', ...servers.map(({ name }) => name)].map(allowServer);
  const rules = rulesWith(wrappersIn(filesDir).map(quote), Boolean(sandbox));
  return [...allowed, ...(rules[permissions] ?? [])].map(toml).join('\n');
}

function toml(rule: Rule): string {
  const lines = Object.entries(rule).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[[rule]]\n${lines.join('')}`;
}
