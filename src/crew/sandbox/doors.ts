// The two ways in which the `crew` command gets out of a sandbox: a port in crew's own, and a folder in Codex's.
import { mkdirSync, renameSync, rmSync, watch } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { namesIn, readBounded, replaceFile } from '../../base/files.ts';
import { log } from '../../base/log.ts';
import { Unanswered } from '../../project/ask-server.ts';
import { exitCodeOf } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { encodeFrame, PROTOCOL_VERSION, readFrames, type ServerFrame } from '../../protocol/wire.ts';

export type Answer = (request: unknown, signal: AbortSignal) => Promise<ServerFrame>;

export function serveSocket(socket: Socket, answer: Answer): void {
  const hangUp = new AbortController();
  let hasRequest = false;
  const onFrame = (request: unknown) => {
    if (!hasRequest) void answer(request, hangUp.signal).then((frame) => socket.end(encodeFrame(frame)));
    hasRequest = true;
  };
  socket.on('close', () => hangUp.abort()).write(encodeFrame({ hello: PROTOCOL_VERSION }));
  readFrames(socket, LIMITS.requestBytes, onFrame, () => socket.destroy());
}

/** Answers each NAME.request in a folder with a NAME.reply, until the signal aborts. */
export function serveFolder(dir: string, answer: Answer, signal: AbortSignal): void {
  const namesAt = (stage: string) => namesIn(dir).flatMap((name) => name.match(`^[\\w-]+(?=\\.${stage}$)`) ?? []);
  const pathOf = (name: string, stage: string) => join(dir, `${name}.${stage}`);
  const reply = (name: string, frame: ServerFrame) => {
    replaceFile(pathOf(name, 'reply'), encodeFrame(frame), { flag: 'wx' });
    rmSync(pathOf(name, 'begun'), { force: true });
  };
  const take = async (name: string) => {
    renameSync(pathOf(name, 'request'), pathOf(name, 'begun'));
    const request = attempt(() => JSON.parse(String(readBounded(pathOf(name, 'begun'), LIMITS.requestBytes))));
    const frame = await answer(request, signal);
    if (!signal.aborted) reply(name, frame);
  };
  const takeAll = () => {
    for (const name of namesAt('request')) take(name).catch(log);
  };
  mkdirSync(dir, { recursive: true });
  const cutOff = new Unanswered();
  for (const name of namesAt('begun')) reply(name, { error: cutOff.message, exitCode: exitCodeOf(cutOff) });
  watch(dir, { persistent: false, signal }, takeAll).on('error', log);
  takeAll();
}
