// Codex's own sandbox lets a command reach no socket, so there a request to the server goes through a folder.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { replaceFile } from '../../base/files.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Request, ServerFrame } from '../../protocol/wire.ts';

const POLL_MS = 10;

/** Undefined when no server has taken the request by `deadline`, in seconds of uptime. */
export async function askByFile(dir: string, request: Request, deadline: number) {
  const path = join(dir, `${process.pid}-${process.hrtime.bigint()}`);
  replaceFile(`${path}.request`, JSON.stringify(request));
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const frame: ServerFrame | undefined = attempt(() => JSON.parse(readFileSync(`${path}.reply`, 'utf8')));
    if (frame) rmSync(`${path}.reply`);
    if (frame && 'error' in frame) throw new CrewError(frame.error, frame.kind ?? 'unreachable');
    if (frame) return frame as { result: unknown };
    if (process.uptime() > deadline && attempt(() => rmSync(`${path}.request`) ?? true)) return undefined;
  }
}
