import type { Permissions } from '../../protocol/members.ts';
import type { Server } from '../mcp.ts';

type Rule = Record<string, string | string[] | number>;

export const READERS = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search', 'update_topic'];
// The highest priority that matches wins, among these rules and the person's own alike.
const allowServer = (mcpName: string): Rule => ({ mcpName, toolName: '*', decision: 'allow', priority: 2 });
const rulesWith = (unasked: string[]): Partial<Record<Permissions, Rule[]>> => ({
  // Gemini's plan mode is not used, because the model can ask to leave it.
  'read-only': [
    { toolName: ['write_file', 'replace', 'run_shell_command'], decision: 'deny', priority: 999 },
    { toolName: READERS, decision: 'allow', priority: 1 },
    { toolName: '*', decision: 'deny', priority: 0 },
  ],
  normal: [{ toolName: 'run_shell_command', commandPrefix: unasked, decision: 'allow', priority: 1 }],
});

/** The rules of a level, as a policy file. */
export function policyFor(permissions: Permissions, unasked: string[], servers: Server[]): string {
  const allowed = ['crew', ...servers.map(({ name }) => name)].map(allowServer);
  return [...allowed, ...(rulesWith(unasked)[permissions] ?? [])].map(toml).join('\n');
}

function toml(rule: Rule): string {
  const lines = Object.entries(rule).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[[rule]]\n${lines.join('')}`;
}
