// How a plugin, inside a client's process, talks to the crew's server.

import { setTimeout as delay } from 'node:timers/promises';
import { ask } from '../../project/ask-server.ts';
import { findProject } from '../../project/project.ts';
import type { Failure, HookAnswer } from '../adapter.ts';
import { sendGuardedEvent } from './guard.ts';
import { OUTPUT_END } from './report-event.ts';

const RETRY_MS = 1000;

/** The fields of a hook event, by Claude Code's names. */
interface Fields {
  session_id?: string;
  transcript_path?: string;
  cwd?: string;
  source?: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: object;
  agent_id?: string;
  output_end?: string;
  question?: string;
  failure?: Failure;
}

export type Outcome = 'Stop' | 'StopFailure' | 'Idle';
type EventName =
  Outcome | 'SessionStart' | 'UserPromptSubmit' | 'PermissionRequest' | 'PostToolUse' | 'Retry' | 'CommandEnd';

let lastReport: Promise<unknown> = Promise.resolve();

/** Reports arrive in order, since the latest decides the state. Returns any text for the model, and never fails. */
export function report(name: EventName, fields: Fields = {}): Promise<string | undefined> {
  const context = lastReport
    .then(() => send(name, fields))
    .then((answer) => answer.additionalContext)
    // The client owns the screen, so the plugin has nowhere to show an error.
    .catch(() => undefined);
  lastReport = context;
  return context;
}

/** Reports the client's state: blocked by a question, working, or idle after this outcome. */
export function reportState(question: string | undefined, isBusy: boolean, outcome: Outcome, failure?: Failure): void {
  void report(question ? 'PermissionRequest' : isBusy ? 'PostToolUse' : outcome, { question, failure });
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
}

/** A failure, with what the provider's HTTP reply adds to its text. */
export function failureOf(text: string, { status = 0, headers = {} }: Reply = {}): Failure {
  // An error can also come in the stream of a reply whose status was good.
  if (status < 400) return { text };
  const after = headers['retry-after'] ?? '';
  const resetsAt = /^[\d.]+$/.test(after) ? Date.now() + Math.ceil(Number(after) * 1000) : Date.parse(after);
  return { text, isLimit: status === 429, resetsAt: resetsAt || undefined };
}

/** What crew says about this tool call. An error stops the call. */
export async function checkCall(call: Fields): Promise<HookAnswer> {
  const {
    permissionDecision: decision,
    permissionDecisionReason: reason,
    updatedInput,
  } = await send('PreToolUse', call);
  if (decision === 'ask') return { question: reason };
  return decision === 'deny' ? { refusal: reason } : { isAllowed: decision === 'allow', changes: updatedInput };
}

/** Words for the model on what the sandbox has refused a command that printed this. */
export function reportCommandEnd(output: string): Promise<string | undefined> {
  return report('CommandEnd', { output_end: output.slice(-OUTPUT_END) });
}

/** Delivers the member's messages one at a time, until the signal aborts or another listener takes over. */
export async function takeMail(deliver: (text: string) => unknown, signal: AbortSignal): Promise<void> {
  const question = { op: 'hook next', args: {}, env: process.env } as const;
  while (!signal.aborted) {
    try {
      const answer = await ask<{ text: string | null }>(findProject(process.cwd(), process.env), question, {
        signal,
        isRepeatable: true,
      });
      const text = answer?.result?.text;
      if (!text) return;
      await deliver(text);
    } catch {
      // A message that was lost here gets no receipt, and the server tells its sender.
      await delay(RETRY_MS, undefined, { ref: false });
    }
  }
}

export function isMail(prompt: string): boolean {
  return prompt.startsWith('[crew ');
}

type Answer = Partial<Record<'permissionDecision' | 'permissionDecisionReason' | 'additionalContext', string>> & {
  updatedInput?: HookAnswer['changes'];
};

async function send(name: string, fields: Fields): Promise<Answer> {
  const reply = await sendGuardedEvent({ hook_event_name: name, ...fields });
  return reply ? JSON.parse(reply).hookSpecificOutput : {};
}
