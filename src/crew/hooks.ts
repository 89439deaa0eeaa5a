import * as z from 'zod/mini';
import type { Post } from './mail/post.ts';
import type { Member } from './member.ts';
import type { Members } from './members.ts';
import type { Reading } from './state.ts';

const text = z.catch(z.optional(z.string()), undefined);
/** The fields that Claude Code and Codex give a hook. */
const eventSchema = z.object({
  hook_event_name: z.string(),
  session_id: text,
  transcript_path: text,
  prompt: text,
  tool_name: text,
  agent_id: text,
});

/** Takes one event from a member's client: its state, its conversation, and receipts for messages. */
export function takeHookEvent(json: string, member: Member, members: Members, post: Post): void {
  const event = eventSchema.parse(JSON.parse(json));
  const { hook_event_name: name, session_id: session, transcript_path: transcript } = event;
  if (name === 'UserPromptSubmit') post.confirm(member, event.prompt ?? '');
  const readings: Record<string, Reading> = {
    UserPromptSubmit: { state: 'working' },
    PermissionRequest: { state: 'blocked', detail: `asks to use ${event.tool_name ?? 'a tool'}` },
    Stop: { state: 'idle', outcome: 'done' },
    StopFailure: { state: 'idle', outcome: 'failed' },
  };
  member.reportHook(Object.hasOwn(readings, name) ? readings[name] : undefined);
  // A conversation exists from its first prompt on. A sub-agent has one of its own.
  if (name === 'UserPromptSubmit' && !event.agent_id && session && session !== member.entry.session) {
    members.amend(member, { session, transcript });
  }
}
