import { existsSync, writeFileSync } from 'node:fs';
import { findProject, type Project } from '../core/project.ts';
import { isHeld, readLock } from '../core/server-lock.ts';
import { CrewError, EXIT } from '../protocol/errors.ts';
import { hasGoneWrong, isFinal } from '../protocol/messages.ts';
import { type Deliveries, operation, type Results, type ServerOperation } from '../protocol/operations.ts';
import type { Command } from '../protocol/parse-command.ts';
import { PROTOCOL_VERSION, type Request } from '../protocol/wire.ts';
import { ask } from './connect.ts';
import { formatResult } from './format.ts';
import { completeArgs, print, printJson, readStdin, warn } from './run.ts';
import { runView } from './view.ts';

const MAX_HOOK_BYTES = 4 * 1024 * 1024;
const EXIT_WAIT_MS = 3000;

/** What an operation gives when no server runs. For any other, that is an error. */
const WITHOUT_SERVER: Partial<Results> = { list: [], inbox: [], stop: { stopped: [] }, 'hook event': { reply: '' } };

export async function runOnServer(command: Command & { op: ServerOperation }): Promise<void> {
  const { op, json } = command;
  const args = op === 'hook event' ? { event: await readStdin(MAX_HOOK_BYTES) } : await completeArgs(command);
  const cwd = process.cwd();
  const project = findProject(cwd, process.env);
  const request: Request = { version: PROTOCOL_VERSION, op, args, cwd, env: process.env as Record<string, string> };
  const { server, isView } = operation(op);
  const mayStart = server === 'start' || (server === 'stored' && existsSync(project.stateDir));
  const answer = await (isView ? runView : ask)(project, request, mayStart);
  const result = answer ? answer.result : WITHOUT_SERVER[op];
  if (result === undefined) {
    const named = args.name ?? args.target;
    const absent = named === undefined ? '' : `No member is named "${named}": `;
    throw new CrewError(
      `${absent}${absent ? 'no' : 'No'} crew is running in ${project.root}. Start one with crew summon or crew dashboard.`,
    );
  }
  if (op === 'stop') await serverExit(project);

  const { out = '', note } = formatResult(op, result as never);
  if (typeof args.output === 'string' && args.output !== '-')
    writeFileSync(args.output, json ? JSON.stringify(result) : out);
  else if (json) printJson(result);
  else if (out) print(out);
  if (note && !json) warn(note);
  if (op === 'message' || op === 'resend')
    judgeDeliveries(result as Deliveries, Boolean(args.wait) || args.timeout !== undefined);
}

/** A partial delivery succeeds, and lists who was missed. */
function judgeDeliveries({ deliveries }: Deliveries, hasWaited: boolean): void {
  const isLate = hasWaited && !deliveries.every(isFinal);
  if (isLate) warn('crew: Timed out. The message is still on its way; crew cancel takes it back.');
  if (isLate || deliveries.every(hasGoneWrong)) process.exitCode = EXIT.failed;
}

/** So that what follows `crew stop` finds the server gone. */
async function serverExit({ stateDir }: Project): Promise<void> {
  const lock = readLock(stateDir);
  const deadline = Date.now() + EXIT_WAIT_MS;
  while (isHeld(lock) && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 5));
}
