// crew's extension for pi, which loads it anew for each conversation.
import { readFileSync } from 'node:fs';
import type { Tool } from '../../../protocol/command.ts';
import type { Failure } from '../../adapter.ts';
import { failureOf, type Outcome, type Reply, report, reportState } from '../../hooks/plugin-link.ts';
import { readPluginOptions } from '../../hooks/plugin-options.ts';
import { TOOL_PREFIX } from '../../hooks/unasked.ts';
import { mcpEntry, type Server } from '../../mcp.ts';
import type { Pi } from './api.ts';
import { relayMail } from './mail.ts';
import { guardTools } from './permissions.ts';

export function extendPi(pi: Pi, toolsNow: () => Tool[]): void {
  const options = readPluginOptions();
  // --append-system-prompt would take the place of the person's APPEND_SYSTEM.md.
  pi.on('before_agent_start', ({ systemPromptOptions }) => {
    systemPromptOptions.sections.crew = readFileSync(options.briefingFile, 'utf8');
  });
  registerServers(pi, options.servers);
  guardTools(pi, options);
  followState(pi);
  relayMail(pi);
  // After the mail's handlers, since reporting a prompt can give the member a role.
  followJob(pi, toolsNow);
}

/** Keeps pi's tools those of the member's job. Every request to the model follows the end of a message. */
function followJob(pi: Pi, toolsNow: () => Tool[]): void {
  let tools = toolsNow();
  registerTools(pi, tools);
  const follow = () => {
    const before = tools;
    tools = toolsNow();
    if (JSON.stringify(tools) === JSON.stringify(before)) return;
    registerTools(pi, tools);
    const kept = pi.getActiveTools().filter((name) => !namesOf(before).includes(name));
    pi.setActiveTools([...new Set([...kept, ...namesOf(tools)])]);
  };
  pi.on('before_agent_start', follow);
  pi.on('turn_start', follow);
  pi.on('message_end', follow);
}

const namesOf = (tools: Tool[]) => tools.map(({ name }) => TOOL_PREFIX + name);

function registerTools(pi: Pi, tools: Tool[]): void {
  for (const { name, description, inputSchema, run } of tools) {
    pi.registerTool({
      name: TOOL_PREFIX + name,
      label: `crew ${name}`,
      description,
      parameters: inputSchema,
      async execute(_, args, signal) {
        const { text, isError } = await run(args, signal);
        if (isError) throw new Error(text);
        return { content: [{ type: 'text', text }], details: {} };
      },
    });
  }
}

function registerServers(pi: Pi, servers: Server[]): void {
  for (const server of servers) {
    const toolExposure = Object.fromEntries(server.withheld.map((tool) => [tool, 'hidden']));
    // By default only scripts could call them, and a read-only member runs none.
    pi.registerMcpServer(server.name, { ...mcpEntry(server), exposure: 'direct', toolExposure });
  }
}

/** Reports pi's state. When pi's own OSC 7501 reports reach crew, they take precedence. */
function followState(pi: Pi): void {
  let isBusy = false;
  let hasFailed = false;
  let reply: Reply | undefined;
  let failure: Failure | undefined;
  const tell = (question?: string, outcome: Outcome = 'Idle') => reportState(question, isBusy, outcome, failure);

  pi.on('session_start', ({ reason }) => {
    void report('SessionStart', { source: reason === 'new' ? 'clear' : reason });
    tell();
  });
  pi.on('agent_start', () => {
    isBusy = true;
    tell();
  });
  pi.on('after_provider_response', (response) => {
    reply = response;
  });
  pi.on('message_end', ({ message: { errorMessage } }) => {
    failure = errorMessage ? failureOf(errorMessage, reply) : undefined;
    reply = undefined;
  });
  pi.on('turn_end', ({ outcome }) => {
    hasFailed = outcome === 'error';
  });
  pi.on('agent_settled', ({ aborted }) => {
    isBusy = false;
    tell(undefined, aborted ? 'Idle' : hasFailed ? 'StopFailure' : 'Stop');
  });
  pi.on('ui_prompt_start', ({ title }) => tell(title || 'has a question'));
  pi.on('ui_prompt_end', () => tell());
}
