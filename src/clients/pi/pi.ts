import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CrewError } from '../../protocol/errors.ts';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter, LaunchOptions } from '../adapter.ts';
import { withPluginOptions } from '../hooks/plugin-options.ts';
import type { Server } from '../mcp.ts';
import { boxText, rowsBetween, stateByRows } from '../screen-rules.ts';
import { refuseChangedSettings } from '../worktree-settings.ts';
import { trustFlags } from './trust.ts';

const EFFORTS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
const RULE = /^──/;
const ROWS = { dialog: /Trust project folder\?|Allow \w+\?/, working: /[⠁-⣿] Working/ };
/** pi's tools that change nothing. */
export const READING_TOOLS = ['read', 'grep', 'find', 'ls'];

/** What the names of a server's tools begin with. */
export const toolPrefix = ({ name }: Server): string => `mcp__${name.replaceAll('-', '_')}__`;

interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cost?: { total: number };
}

export const pi: Adapter = {
  name: 'pi',
  title: 'pi',
  install: 'npm install -g @earendil-works/pi-coding-agent',
  kind: 'agent',
  takesServers: true,
  hasPlugin: true,
  hasToolsInPlugin: true,
  asksForHook: true,
  async launch(options) {
    const { model, effort, session } = options;
    // pi would only warn, and go on with its default.
    if (effort && !EFFORTS.includes(effort))
      throw new CrewError(`pi has no effort "${effort}". It takes ${EFFORTS.join(', ')}.`);
    await refuseChangedSettings(pi, options);
    const args = ['--extension', writeLoader(options), ...toolFlags(options), ...(await trustFlags(options))];
    // Unlike --session, this also takes a conversation that ended before pi had saved any of it.
    if (session) args.push('--session-id', session);
    if (model) args.push('--model', model);
    if (effort) args.push('--thinking', effort);
    return { args, env: withPluginOptions(options) };
  },
  inputBox,
  resetCommand: '/new',
  usageIn(line) {
    // Summaries and cache warming have their usage outside any message.
    const entry = line as { id: string; usage?: Usage; message?: { usage?: Usage } };
    const usage = entry.message?.usage ?? entry.usage;
    if (!usage) return undefined;
    const { input, output, cacheRead, cacheWrite, cost } = usage;
    // A model whose price is not known costs 0.
    return { key: entry.id, tokens: { input, output, cacheRead, cacheWrite, usd: cost?.total || null } };
  },
  readState: (screen) => stateByRows(screen, inputBox(screen) === '', ROWS),
};

/** At `/reload`, pi skips an extension that is gone or broken. This loader then refuses every tool call. */
function writeLoader({ filesDir, bundled }: LaunchOptions): string {
  const file = join(filesDir, 'crew.mjs');
  const reason = `crew's extension could not be loaded, so this call is refused. The person can run crew stop, and then crew resume.`;
  const source = `export default async (pi) => {
  try {
    (await import(${JSON.stringify(bundled('pi-extension.mjs'))})).default(pi);
  } catch (error) {
    pi.on('tool_call', () => ({ block: true, reason: ${JSON.stringify(reason)} + ' ' + error.message }));
  }
};
`;
  writeFileSync(file, source);
  return file;
}

/** pi takes one list of tools, so the person's own is joined with crew's. */
function toolFlags({ permissions, servers, ownArgs, sandbox }: LaunchOptions): string[] {
  const listed = ownArgs
    .take('--tools', '-t')
    .at(-1)
    ?.split(',')
    .map((name) => name.trim());
  // With + and -, the entries change the default list, which has crew's tools.
  const isWhole = listed?.some((name) => !/^[+-]/.test(name));
  if (permissions !== 'read-only')
    return listed ? ['--tools', [...listed, ...(isWhole ? ['crew_*'] : [])].join(',')] : [];
  const isWanted = (tool: string) => (isWhole ? listed!.includes(tool) : !listed?.includes(`-${tool}`));
  const readers = ownArgs.has('--no-tools', '-nt', '--no-builtin-tools', '-nbt')
    ? []
    : [...READING_TOOLS, ...(sandbox ? ['bash'] : [])].filter(isWanted);
  // Naming one server's tools leaves out those of all others.
  const added = servers.map((server) => `${toolPrefix(server)}*`);
  return [...(added.length > 0 ? [] : ['--no-mcp']), '--tools', [...readers, 'crew_*', ...added].join(',')];
}

/** The rows between two rules around the cursor. A menu has the same rules, but never one blank row alone. */
function inputBox(screen: ScreenView): string | undefined {
  const { x, y } = screen.cursor;
  const box = rowsBetween(screen, RULE);
  if (!box) return undefined;
  const { first, last } = box;
  return first === last && x === 0 && !screen.lines[y]!.trim() ? '' : boxText(screen, first, last, 0);
}
