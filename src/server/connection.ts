import type { Socket } from 'node:net';
import * as z from 'zod/mini';
// As `z.core.$ZodError` it would bring all of zod into the bundle, with its messages in every language.
import { $ZodError } from 'zod/v4/core';
import { log } from '../base/log.ts';
import { ancestryOf } from '../base/process-identity.ts';
import { identify, memberBehind } from '../crew/actors.ts';
import type { Call } from '../crew/call.ts';
import { CrewError, codeOf, exitCodeOf, kindOf, messageOf } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { OUTSIDE_AGENT, PERSON } from '../protocol/members.ts';
import { oneLine } from '../protocol/text.ts';
import { encodeFrame, HOW_TO_UPGRADE, PROTOCOL_VERSION, readFrames, type ServerFrame } from '../protocol/wire.ts';
import type { App } from './app.ts';
import { dispatch } from './dispatch.ts';

/** The fields that the requests of every version of crew have in common. */
const greetingSchema = z.object({ version: z.number(), op: z.unknown() });
const length = z.int().check(z.gte(1));
const refusal = z.object({ crew: z.string(), reason: z.string() });
const terminalSchema = z.object({
  id: z.string(),
  cols: length,
  rows: length,
  arrival: z.optional(z.object({ need: z.optional(z.string()), refusal: z.optional(refusal) })),
});
const requestSchema = z.object({
  op: z.string(),
  args: z.unknown(),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
  pid: z.optional(z.int()),
  isTool: z.optional(z.boolean()),
  attempt: z.optional(z.object({ callId: z.string(), isRepeat: z.boolean() })),
  install: z.optional(z.object({ node: z.string(), server: z.string() })),
  terminal: z.optional(terminalSchema),
});

/** Answers one connection: reads its request, and ends with a result or an error. */
export function serve(socket: Socket, app: App, letGo: () => void): void {
  const hangUp = new AbortController();
  let hasRequest = false;
  const leave = new AbortController();
  const finish = (frame: ServerFrame) => {
    if (socket.writable) socket.end(encodeFrame(frame));
  };
  const send = (frame: ServerFrame) => {
    if (socket.writable) socket.write(encodeFrame(frame));
    return socket.writableLength < LIMITS.requestBytes;
  };
  const fail = (cause: unknown) => {
    const error = cause instanceof $ZodError ? notUnderstood(cause) : cause;
    if (!(error instanceof CrewError || codeOf(error))) log(error);
    finish({ error: messageOf(error), exitCode: exitCodeOf(error), kind: kindOf(error) });
  };
  const answer = async (frame: unknown) => {
    const greeting = greetingSchema.parse(frame);
    if (greeting.version !== PROTOCOL_VERSION && greeting.op !== 'stop' && greeting.op !== 'restart')
      throw new CrewError(`This crew's server is from another version of crew. ${HOW_TO_UPGRADE}`, 'other version');
    const request = requestSchema.parse(frame);
    const { op, args, pid, isTool, attempt, install, terminal } = request;
    await app.members.opened();
    const ancestry = ancestryOf(pid ?? 0);
    const member = memberBehind(request.env, ancestry, app.members);
    const external = app.externals.live.find((known) => ancestry.includes(known.pid));
    const actor = identify(request.env, member, external);
    const { env, cwd } = isTool && member ? { env: member.env, cwd: member.entry.cwd } : request;
    // Only an agent has tools, whatever its environment shows.
    const caller: Call<App> = {
      app,
      actor: isTool && actor === PERSON ? OUTSIDE_AGENT : actor,
      member,
      pid,
      env,
      cwd,
      attempt,
      install,
      signal: hangUp.signal,
      send,
      letGo,
      openView:
        terminal && ((options) => app.viewers.open({ ...caller, actor: PERSON }, terminal, options, leave.signal)),
    };
    finish({ result: await dispatch(op, args, caller) });
  };

  socket.on('error', () => {});
  socket.on('close', () => {
    hangUp.abort();
    leave.abort();
  });
  socket.write(encodeFrame({ hello: PROTOCOL_VERSION }));
  const onFrame = (frame: unknown) => {
    // The only frame after a request is a viewer's `leave`.
    if (hasRequest) leave.abort();
    else answer(frame).catch(fail);
    hasRequest = true;
  };
  readFrames(socket, LIMITS.requestBytes, onFrame, fail);
}

function notUnderstood({ issues }: $ZodError): CrewError {
  const part = oneLine(issues[0]?.path.join('.') || 'shape', 60);
  return new CrewError(`That is not a request that this server understands: its ${part} is wrong.`);
}
