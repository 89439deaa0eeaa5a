import { existsSync } from 'node:fs';
import { isHeld, serverLock } from '../base/lock.ts';
import { clearProgress, withProgress } from '../base/progress.ts';
import { print, warn } from '../base/stdio.ts';
import { type AskOptions, asCaller, ask, Unanswered } from '../project/ask-server.ts';
import { findProject, type Project } from '../project/project.ts';
import { NO_TOKENS } from '../protocol/cost.ts';
import { CrewError, EXIT, exitCodeOf, messageOf } from '../protocol/errors.ts';
import { type Deliveries, isFinal } from '../protocol/messages.ts';
import { operation, type Results, type ServerOperation } from '../protocol/operations.ts';
import type { Outcome } from '../protocol/outcome.ts';
import { formatResult } from './format.ts';
import { listCrews, statusOfAll } from './survey.ts';
import { runView } from './view.ts';

const EXIT_WAIT_MS = 3000;

/** What an operation gives when no server runs. For any other, that is an error. */
function withoutServer({ name }: Project): Partial<Results> {
  const empty = { list: [], inbox: [], owners: [], cost: [], runs: [] };
  return {
    ...empty,
    status: { crew: name, needs: [] },
    digest: { since: Date.now(), until: Date.now(), turns: [], tasks: [], needs: [], cost: NO_TOKENS },
    stop: { stopped: [] },
    clear: { released: [] },
    resume: { resumed: [], failed: [] },
  };
}

/** With `tool`, the caller is a member's tool rather than a command. */
export function performOnServer(...call: Parameters<typeof perform>): Promise<Outcome> {
  const [op, { target }] = call;
  return op === 'message' ? perform(...call).catch((error) => undelivered(String(target), error)) : perform(...call);
}

/** A message that got to no recipient still has a result, which names its target. */
function undelivered(to: string, error: unknown): Outcome {
  const reason = messageOf(error);
  const status = error instanceof Unanswered ? 'uncertain' : 'failed';
  return {
    value: { deliveries: [{ id: '', to, status, reason }] },
    note: `crew: ${reason}`,
    exitCode: exitCodeOf(error),
  };
}

async function perform(
  op: ServerOperation,
  args: Record<string, unknown>,
  tool?: { signal?: AbortSignal },
): Promise<Outcome> {
  if (op === 'crews') return outcomeOf(op, await withProgress('Asking the crews', listCrews));
  const cwd = process.cwd();
  const project = findProject(cwd, process.env);
  const question = asCaller({ op, args, cwd, isTool: Boolean(tool) });
  const { server, isView } = operation(op);
  const isAbroad = /:|all-/i.test(String(args.target));
  const options: AskOptions = {
    mayStart:
      server === 'start' ||
      (op === 'list' && Boolean(args.all)) ||
      (server === 'stored' && (isAbroad || op.startsWith('station ') || existsSync(project.stateDir))),
    signal: tool?.signal,
    onFrame(frame) {
      if ('output' in frame) print(frame.output);
      if (!('remark' in frame) || tool || !process.stderr.isTTY) return;
      clearProgress();
      warn(frame.remark);
    },
  };
  const named = args.name ?? args.target ?? args.run;
  const doing = isView || tool || op === 'events' ? undefined : doingOf(op, named ?? args.url);
  const answer = await withProgress(doing, () =>
    isView ? runView(project, question, options) : ask(project, question, options),
  );
  const value = answer ? answer.result : named === undefined ? withoutServer(project)[op] : undefined;
  if (value === undefined) {
    const cause = named === undefined ? 'No crew' : `No ${args.run ? 'run' : 'member'} is named "${named}": no crew`;
    throw new CrewError(
      `${cause} is running in ${project.root}. Start one with crew summon, crew resume or crew dashboard.`,
    );
  }
  if (op === 'stop') await serverExit(project);

  const isOfAll = op === 'status' && args.all;
  const outcome = outcomeOf(op, isOfAll ? await statusOfAll(value as Results['status'], project) : value);
  const isLate =
    op === 'message' && (args.wait || args.timeout !== undefined) && !(value as Deliveries).deliveries.every(isFinal);
  return isLate
    ? {
        ...outcome,
        note: 'crew: Timed out. The message is still on its way; crew cancel takes it back.',
        exitCode: EXIT.failed,
      }
    : outcome;
}

function doingOf(op: ServerOperation, subject: unknown): string {
  const verb = op === 'summon' ? 'Summoning' : op === 'message' ? 'Delivering to' : 'Waiting for';
  return `${verb} ${subject ?? "the crew's server"}`;
}

function outcomeOf(op: ServerOperation, value: unknown): Outcome {
  return { value, ...formatResult(op, value as never) };
}

/** So that what follows `crew stop` finds the server gone. */
async function serverExit({ stateDir }: Project): Promise<void> {
  const lock = serverLock(stateDir).read();
  const deadline = Date.now() + EXIT_WAIT_MS;
  while (isHeld(lock) && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 5));
}
