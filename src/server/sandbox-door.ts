// Answers the `crew` command from inside a sandbox. Whatever asks acts as the sandbox's member, and can do no more than
// a member's tools can, since it may be any code of the project's.
import * as z from 'zod/mini';
import { identify } from '../crew/actors.ts';
import type { Member } from '../crew/member.ts';
import { CrewError, exitCodeOf, kindOf, messageOf } from '../protocol/errors.ts';
import { oneLine } from '../protocol/text.ts';
import type { ServerFrame } from '../protocol/wire.ts';
import type { App } from './app.ts';
import { dispatch } from './dispatch.ts';
import { runForMember } from './member-tools.ts';

/** These are no tools, but they only read. */
const REPORTS = ['whoami', 'status', 'cost'];

const requestSchema = z.object({
  op: z.string(),
  args: z.record(z.string(), z.unknown()),
  attempt: z.optional(z.object({ callId: z.string(), isRepeat: z.boolean() })),
});

export async function answerSandbox(
  app: App,
  member: Member,
  frame: unknown,
  signal: AbortSignal,
): Promise<ServerFrame> {
  try {
    const { op, args, attempt } = requestSchema.parse(frame);
    const { env, entry } = member;
    const call = {
      app,
      actor: identify(env, member),
      member,
      env,
      cwd: entry.cwd,
      signal,
      send: () => true,
      letGo() {},
    };
    const result = REPORTS.includes(op)
      ? dispatch(op, args, call)
      : runForMember(app, entry.token, op, args, { signal, attempt });
    if (result) return { result: await result };
    throw new CrewError(`crew ${oneLine(op, 40)} cannot be run from a sandbox.`, 'failed');
  } catch (error) {
    return { error: messageOf(error), exitCode: exitCodeOf(error), kind: kindOf(error) };
  }
}
