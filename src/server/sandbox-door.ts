// How the `crew` command in a sandbox reaches the server. Whatever connects here acts as the sandbox's member, and can
// do no more than that member's tools can, since it may be any code of the project's.
import type { Socket } from 'node:net';
import * as z from 'zod/mini';
import { identify } from '../crew/actors.ts';
import { callerOf } from '../crew/call.ts';
import type { Member } from '../crew/member.ts';
import { CrewError, exitCodeOf, kindOf, messageOf } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { oneLine } from '../protocol/text.ts';
import { encodeFrame, PROTOCOL_VERSION, readFrames } from '../protocol/wire.ts';
import type { App } from './app.ts';
import { runForMember } from './member-tools.ts';

const requestSchema = z.object({
  op: z.string(),
  args: z.record(z.string(), z.unknown()),
  attempt: z.optional(z.object({ callId: z.string(), isRepeat: z.boolean() })),
});

export function serveSandbox(socket: Socket, member: Member, app: App): void {
  const hangUp = new AbortController();
  const fail = (error: unknown) =>
    socket.end(encodeFrame({ error: messageOf(error), exitCode: exitCodeOf(error), kind: kindOf(error) }));
  const answer = async (frame: unknown) => {
    const { op, args, attempt } = requestSchema.parse(frame);
    if (op === 'whoami') return callerOf({ actor: identify(member.env, member), member });
    const result = runForMember(app, member.entry.token, op, args, { signal: hangUp.signal, attempt });
    if (result) return result;
    throw new CrewError(`crew ${oneLine(op, 40)} cannot be run from a sandbox.`, 'failed');
  };
  let hasRequest = false;
  const onFrame = (frame: unknown) => {
    if (!hasRequest) answer(frame).then((result) => socket.end(encodeFrame({ result })), fail);
    hasRequest = true;
  };
  socket.on('close', () => hangUp.abort()).write(encodeFrame({ hello: PROTOCOL_VERSION }));
  readFrames(socket, LIMITS.requestBytes, onFrame, fail);
}
