import * as z from 'zod/mini';
import type { HookAnswer } from '../clients/adapter.ts';
import { describeToolCall } from '../clients/hooks/tool-calls.ts';
import { messageOf } from '../protocol/errors.ts';
import { OFFICE_LIMITS } from '../protocol/office.ts';
import type { Attempt } from '../protocol/wire.ts';
import type { CrewParts } from './call.ts';
import { commandLogOf } from './command-log.ts';
import { limitIn } from './limits/limit.ts';
import { idsIn } from './mail/envelope.ts';
import type { Member } from './member.ts';
import type { Members } from './members.ts';
import { withoutWrapper } from './sandbox/command-policy.ts';
import type { Reading } from './state.ts';

const text = z.catch(z.optional(z.string()), undefined);
/** The fields that Claude Code gives a hook. The other clients' hooks, and our plugins, use the same. */
const eventSchema = z.object({
  hook_event_name: z.string(),
  session_id: text,
  transcript_path: text,
  cwd: text,
  source: text,
  prompt: text,
  tool_name: text,
  tool_input: z.catch(z.record(z.string(), z.unknown()), {}),
  /** From our hook: the end of what a command printed. */
  output_end: text,
  /** Set for a sub-agent, which has a conversation of its own. */
  agent_id: text,
  /** From our plugins: what a dialog asks. */
  question: text,
  /** From our plugins: why a turn has failed, or waits to try again. */
  failure: z.catch(
    z.optional(z.object({ text: z.string(), isLimit: z.optional(z.boolean()), resetsAt: z.optional(z.number()) })),
    undefined,
  ),
});
type HookEvent = z.infer<typeof eventSchema>;

/** Takes one event from a member's client, and returns what its hook should print. */
export async function takeHookEvent(
  json: string,
  member: Member,
  parts: CrewParts,
  attempt?: Attempt,
): Promise<string> {
  const { adapter } = member;
  const event = eventSchema.parse(JSON.parse(json));
  const ownName = event.hook_event_name;
  const name = adapter.hookNames?.[ownName] ?? ownName;
  if (name === 'UserPromptSubmit' && !event.agent_id) parts.mail.confirm(member, event.prompt ?? '');
  const isLoading = adapter.resumesLate && name === 'SessionStart' && event.source === 'resume';
  const isCleared = name === 'SessionStart' && event.source === 'clear';
  if (!event.agent_id && (name === 'UserPromptSubmit' || isCleared)) member.limits.moveOn(isMail(event));
  if (name === 'PreToolUse') member.limits.noteProgress();
  if (name === 'Stop') await parts.sandboxes.takeCommits(member);
  if (name === 'PreToolUse') member.noteSignOfLife();
  member.reportHook(isLoading ? { state: 'starting' } : readingOf(name, event));
  if (!event.agent_id) noteConversation(name, event, member, parts.members);

  parts.sandboxes.openPorts(member);
  const answer = await answerTo(name, event, member, parts, attempt);
  noteCommand(name, event, member, parts.members, answer.refusal);
  if (!Object.values(answer).some(Boolean)) return '';
  return JSON.stringify((adapter.answerHook ?? usualAnswer)(ownName, answer));
}

function readingOf(name: string, event: HookEvent): Reading | undefined {
  const { tool_name: tool, agent_id: subagent, question, failure } = event;
  if (name === 'PermissionRequest') return { state: 'blocked', detail: question ?? `asks to use ${tool ?? 'a tool'}` };
  if (subagent) return undefined;
  if (name === 'UserPromptSubmit') return { state: 'working', startsTurn: true };
  if (name.startsWith('PostToolUse')) return { state: 'working' };
  // From our plugins: ready at the start, or after a turn that was interrupted.
  if (name === 'Idle') return { state: 'idle' };
  // From our plugins: the client waits within its turn, to try a request again.
  if (name === 'Retry')
    return failure && limitIn(failure) ? { state: 'limited', resetsAt: failure.resetsAt } : { state: 'working' };
  if (name === 'StopFailure') return { state: 'idle', outcome: 'failed', failure };
  return name === 'Stop' ? { state: 'idle', outcome: 'done' } : undefined;
}

/** A conversation can be resumed from its first prompt on, until it is cleared. */
function noteConversation(name: string, event: HookEvent, member: Member, members: Members): void {
  const { session_id: session, transcript_path: transcript } = event;
  const isNew = session !== member.entry.session || transcript !== member.entry.transcript;
  if (name === 'UserPromptSubmit' && session && isNew) members.amend(member.name, { session, transcript });
  if (name === 'SessionStart' && event.source === 'clear' && member.entry.session)
    members.amend(member.name, { session: undefined });
}

function noteCommand(name: string, event: HookEvent, member: Member, members: Members, refusal?: string): void {
  const command = event.tool_input.command ?? event.tool_input.cmd;
  // Patch tools also use the field `command`, for the patch.
  if (!command || !name.includes('ToolUse') || event.tool_name?.includes('patch')) return;
  const output = name === 'PreToolUse' ? refusal : (event.output_end ?? '').slice(-OFFICE_LIMITS.outputLength);
  const hasFailed = Boolean(refusal) || name === 'PostToolUseFailure';
  commandLogOf(members).note({
    who: member.name,
    command: withoutWrapper([command].flat().join(' ')),
    output,
    hasFailed,
  });
}

async function answerTo(
  name: string,
  event: HookEvent,
  member: Member,
  { mail, roles, toolPolicy, sandboxes }: CrewParts,
  attempt: Attempt | undefined,
): Promise<HookAnswer> {
  const { role, task, run, permissions } = member.entry;
  if (name === 'PreToolUse' && (role || task || run || permissions !== 'trust')) {
    try {
      const call = describeToolCall(event.tool_name ?? '', event.tool_input, event.cwd ?? member.entry.cwd);
      return await toolPolicy.judge(member, call);
    } catch (error) {
      // A client allows the call when its hook fails.
      return { refusal: `crew could not check this call, so it is refused: ${messageOf(error)}` };
    }
  }
  const refused =
    event.output_end === undefined || name === 'PreToolUse' ? '' : sandboxes.refusalIn(member, event.output_end);
  if (event.agent_id || name === 'CommandEnd') return { context: refused };
  // A message may fill all the room that a hook has, so it waits for the next one.
  if (name.startsWith('PostToolUse')) return { context: refused || mail.deliveryTo(member).takeMidTurn(attempt) };
  if (name !== 'UserPromptSubmit' || isMail(event)) return {};
  try {
    return { context: roles.takeRoleFromPrompt(member.name, event.prompt ?? '') };
  } catch (error) {
    return { context: `crew: ${messageOf(error)}` };
  }
}

/** A prompt without crew's message header was typed by the person. */
function isMail({ prompt = '' }: HookEvent): boolean {
  return idsIn(prompt).length > 0;
}

function usualAnswer(hookEventName: string, { refusal, question, context, isAllowed, changes }: HookAnswer): object {
  const reason = refusal || question;
  const output = reason
    ? { permissionDecision: refusal ? 'deny' : 'ask', permissionDecisionReason: reason }
    : { additionalContext: context, permissionDecision: isAllowed ? 'allow' : undefined, updatedInput: changes };
  return { hookSpecificOutput: { hookEventName, ...output } };
}
