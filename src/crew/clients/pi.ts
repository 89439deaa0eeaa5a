import { CrewError } from '../../protocol/errors.ts';
import type { ScreenView } from '../../pty/types.ts';
import type { Adapter } from './adapter.ts';
import type { Server } from './mcp.ts';
import { withBrief } from './plugin-brief.ts';
import { boxText, rowsBetween, stateByRows } from './screen-rules.ts';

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
  launch(options) {
    const { permissions, servers, model, effort, session, bundled } = options;
    // pi would only warn, and go on with its default.
    if (effort && !EFFORTS.includes(effort))
      throw new CrewError(`pi has no effort "${effort}". It takes ${EFFORTS.join(', ')}.`);
    const args = ['--extension', bundled('pi-extension.mjs')];
    if (permissions === 'read-only') {
      // Naming one server's tools leaves out those of all others.
      const added = servers.map((server) => `${toolPrefix(server)}*`);
      args.push(...(added.length > 0 ? [] : ['--no-mcp']), '--tools', [...READING_TOOLS, 'crew_*', ...added].join(','));
    }
    // Unlike --session, this also takes a conversation that ended before pi had saved any of it.
    if (session) args.push('--session-id', session);
    if (model) args.push('--model', model);
    if (effort) args.push('--thinking', effort);
    return { args, env: withBrief(options) };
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

/** The rows between two rules around the cursor. A menu has the same rules, but never one blank row alone. */
function inputBox(screen: ScreenView): string | undefined {
  const { x, y } = screen.cursor;
  const box = rowsBetween(screen, RULE);
  if (!box) return undefined;
  const { first, last } = box;
  return first === last && x === 0 && !screen.lines[y]!.trim() ? '' : boxText(screen, first, last, 0);
}
