// The write guard's side in a client's hook or plugin, which must decide even when the server cannot.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProject } from '../core/project.ts';
import { guardedAmong } from '../crew/roles/guarded-paths.ts';
import type { RosterEntry } from '../crew/roster.ts';
import { describeToolCall } from '../crew/tool-calls.ts';
import { messageOf } from '../protocol/errors.ts';
import { sendHookEvent } from './hook.ts';

interface Event {
  hook_event_name?: string;
  tool_name?: string;
  tool_input?: object;
  cwd?: string;
}

/** Returns the server's answer in the client's form, or nothing. Without a server, only a member that is free goes on. */
export async function sendGuardedEvent(event: Event): Promise<string> {
  const name = event.hook_event_name;
  if (name !== 'PreToolUse' && name !== 'BeforeTool') return (await sendHookEvent(event)) ?? '';
  let cause = 'Its server is not running, or does not know this member. The person can run crew resume.';
  try {
    const reply = await sendHookEvent(event);
    if (reply !== undefined) return reply;
  } catch (error) {
    cause = messageOf(error);
  }
  if (!process.env.CREW_TOKEN || needsNoCheck(event)) return '';
  const reason = `crew could not check this call, so it is refused. ${cause}`;
  const output = { hookEventName: name, permissionDecision: 'deny', permissionDecisionReason: reason };
  return JSON.stringify(name === 'BeforeTool' ? { decision: 'deny', reason } : { hookSpecificOutput: output });
}

function needsNoCheck({ tool_name: tool = '', tool_input: input, cwd = process.cwd() }: Event): boolean {
  const project = findProject(process.cwd(), process.env);
  // Not through Roster, whose schema would slow every hook's start.
  const { value }: { value: RosterEntry[] } = JSON.parse(readFileSync(join(project.stateDir, 'roster.json'), 'utf8'));
  const entry = value.find(({ token }) => token === process.env.CREW_TOKEN);
  if (!entry || entry.role || entry.task || entry.run || entry.permissions === 'read-only') return false;
  const { writes } = describeToolCall(tool, { ...input }, cwd);
  return entry.permissions === 'trust' || guardedAmong(writes, project, process.env, entry.cwd).length === 0;
}
