// `crew hook office`, for a client that crew did not start. It prints nothing and always exits 0.

import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../base/files.ts';
import { findProject } from '../../project/project.ts';
import type { Command } from '../../protocol/command.ts';
import { OFFICE_LIMITS, OUTSIDE_EVENTS_FILE } from '../../protocol/office.ts';

/** `@planner` or `@agent-planner`, but not `@src/app.ts`. */
const MENTION = /(?<=^|\s)@(?:agent-)?([a-z][\w-]{0,39})(?=[,:]?(?:\s|$))/gi;
const MAX_MENTIONS = 8;

interface HookEvent {
  hook_event_name: string;
  session_id: string;
  cwd?: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: { subagent_type?: string; prompt?: string; file_path?: string };
  agent_type?: string;
  last_assistant_message?: string;
}

export default {
  summary: "Note a client's event for the Office",
  params: {},

  async perform() {
    try {
      const input = readFileSync(0);
      // A member reports through its own hooks.
      if (!process.env.CREW_AGENT) record(JSON.parse(decodeText(input)));
    } catch {
      // The Office only watches, so a fault here must not disturb the client.
    }
    return {};
  },
} satisfies Command;

function record(event: HookEvent): void {
  const { stateDir } = findProject(event.cwd ?? process.cwd(), process.env);
  if (!existsSync(stateDir)) return;
  const common = { at: new Date().toISOString(), session_id: event.session_id.slice(0, 100) };
  const lines = eventsOf(event).map((fields) => `${JSON.stringify({ ...fields, ...common })}\n`);
  if (lines.length === 0) return;
  const path = join(stateDir, OUTSIDE_EVENTS_FILE);
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > OFFICE_LIMITS.fileBytes) renameSync(path, `${path}.old`);
  appendFileSync(path, lines.join(''), { mode: 0o600 });
}

/** In buildcrew's format, with one addition: `session.left`. */
function eventsOf(event: HookEvent): object[] {
  const { prompt = '', tool_input: input = {}, tool_name } = event;
  const agent = event.agent_type?.slice(0, 100) || null;
  const dispatch = (name: string, from: string, text = '') => ({
    type: 'agent.dispatched',
    agent: name.slice(0, 100),
    from,
    prompt: text.slice(0, 400),
  });
  switch (event.hook_event_name) {
    case 'UserPromptSubmit': {
      const mentions = [...new Set([...prompt.matchAll(MENTION)].map(([, name]) => name!))].slice(0, MAX_MENTIONS);
      return [{ type: 'session.start', mode: 'feature' }, ...mentions.map((name) => dispatch(name, 'user', prompt))];
    }
    case 'PreToolUse':
      return [dispatch(input.subagent_type ?? 'general-purpose', 'buildcrew', input.prompt)];
    case 'PostToolUse':
      return [{ type: 'file.written', agent, path: input.file_path?.slice(0, 1024), tool_name }];
    case 'SubagentStop':
      // A subagent without a type is internal to the client, such as the subagent that suggests a prompt.
      if (!agent) return [];
      return [{ type: 'agent.completed', agent, output_summary: event.last_assistant_message?.slice(0, 500) }];
    case 'Stop':
      return [{ type: 'session.end', outcome: 'success' }];
    case 'SessionEnd':
      return [{ type: 'session.left' }];
    default:
      return [];
  }
}
