// pi runs every tool unasked, so its permission levels are made here.
import { homedir } from 'node:os';
import { relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { resolveLinks } from '../../../base/inside.ts';
import { plainText } from '../../../protocol/text.ts';
import { checkCall, reportCommandEnd } from '../../hooks/plugin-link.ts';
import type { PluginOptions } from '../../hooks/plugin-options.ts';
import { READ_ONLY_REFUSAL, TOOL_PREFIX } from '../../hooks/unasked.ts';
import { isServerTool } from '../../mcp.ts';
import { READING_TOOLS, toolPrefix } from '../pi.ts';
import type { Pi, ToolCall } from './api.ts';

/** A write here needs asking: `..` is outside the member's folder, and a file in `.git` or `.pi` can run code. */
const GUARDED_FOLDERS = ['..', '.git', '.pi'];

export function guardTools(pi: Pi, options: PluginOptions): void {
  pi.on('tool_call', async (call, { cwd, ui, signal }) => {
    const { toolName, input } = call;
    const path = pathOf(call, cwd);
    const { refusal, question, isAllowed, changes } = await checkCall({
      tool_name: toolName,
      tool_input: { ...input, path },
      cwd,
    });
    if (refusal) return { block: true, reason: refusal };
    Object.assign(input, changes);
    if (isAllowed || (!question && runsUnasked(call, options, cwd))) return undefined;
    if (options.permissions === 'read-only') return { block: true, reason: READ_ONLY_REFUSAL };
    const subject = plainText(String(input.command ?? path ?? JSON.stringify(input)));
    const isApproved = await ui.confirm(`Allow ${toolName}?`, subject, { signal });
    return isApproved ? undefined : { block: true, reason: 'The person did not allow this.', terminate: true };
  });
  pi.on('tool_result', async ({ toolName, content }) => {
    const output = content.map(({ text }) => text ?? '').join('\n');
    const text = toolName === 'bash' && options.sandbox && (await reportCommandEnd(output));
    return text ? { content: [...content, { type: 'text', text }] } : undefined;
  });
}

function runsUnasked(call: ToolCall, { permissions, servers }: PluginOptions, cwd: string): boolean {
  const { toolName } = call;
  if (permissions === 'trust' || READING_TOOLS.includes(toolName) || toolName.startsWith(TOOL_PREFIX)) return true;
  if (isServerTool(toolName, servers, toolPrefix)) return true;
  if (permissions !== 'normal') return false;
  const path = pathOf(call, cwd);
  if (!path || !['write', 'edit'].includes(toolName)) return false;
  const folders = relative(resolveLinks(cwd), resolveLinks(path)).split(sep);
  return !folders.some((folder) => GUARDED_FOLDERS.includes(folder.toLowerCase()));
}

/** The file that a call names, read as pi reads it. */
function pathOf({ input }: ToolCall, cwd: string): string | undefined {
  if (typeof input.path !== 'string') return undefined;
  const path = input.path.replace(/^@/, '').replace(/^~(?=\/|$)/, homedir);
  return path.startsWith('file://') ? fileURLToPath(path) : resolve(cwd, path);
}
