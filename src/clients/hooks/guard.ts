// The part of the write guard that runs in a client's hook or plugin. It must decide even when the server cannot.
import { messageOf } from '../../protocol/errors.ts';
import { sendHookEvent } from './report-event.ts';
import type { ToolEvent } from './unchecked-calls.ts';

/** Returns the server's answer in the client's form, or nothing. A tool call that no server has checked is refused, unless it needs no check. */
export async function sendGuardedEvent(event: ToolEvent & { hook_event_name?: string }): Promise<string> {
  const name = event.hook_event_name;
  if (name !== 'PreToolUse' && name !== 'BeforeTool') return (await sendHookEvent(event)) ?? '';
  let cause = 'Its server is not running, or does not know this member. The person can run crew resume.';
  try {
    const reply = await sendHookEvent(event);
    if (reply !== undefined) return reply;
  } catch (error) {
    cause = messageOf(error);
  }
  // Imported only here, since the server answers nearly every call.
  const { needsNoCheck } = await import('./unchecked-calls.ts');
  if (!process.env.CREW_TOKEN || needsNoCheck(event)) return '';
  const reason = `crew could not check this call, so it is refused. ${cause}`;
  const output = { hookEventName: name, permissionDecision: 'deny', permissionDecisionReason: reason };
  return JSON.stringify(name === 'BeforeTool' ? { decision: 'deny', reason } : { hookSpecificOutput: output });
}
