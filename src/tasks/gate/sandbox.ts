// Runs a checkout's unreviewed code in a sandbox, or outside one only if the person has agreed to that.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { namesIn } from '../../base/files.ts';
import { identityOf } from '../../base/process-identity.ts';
import { GUARDED_NAMES, hooksFolder } from '../../clients/hooks/guarded-paths.ts';
import { accessWhere, entriesOf, NO_ACCESS } from '../../project/sandbox/access.ts';
import { connectSandbox } from '../../project/sandbox/network.ts';
import { findSandbox } from '../../project/sandbox/programs.ts';
import { type Refusal, refusalIn } from '../../project/sandbox/refusals.ts';
import { runScript, type Sandbox, type SandboxRequest } from '../../project/sandbox/spec.ts';
import { startSandbox } from '../../project/sandbox/start.ts';
import { removeBox, stopSandbox } from '../../project/sandbox/stop.ts';
import { CrewError } from '../../protocol/errors.ts';
import { NO_SANDBOX, type TaskRecord } from '../../protocol/tasks.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { Repository } from '../task.ts';
import { accept, isTrusted, SANDBOX_OFF, sandboxItem, trustItemsOf } from '../trust.ts';

export interface Confinement {
  /** The program that runs its arguments in the sandbox. */
  run: string;
  box: string;
  /** What the sandbox has refused the command that printed this. */
  refusalIn(output: string): Refusal;
}

type Context = Repository & {
  id?: string;
  terms?: { branch: string };
  record?: Pick<TaskRecord, 'approved' | 'isUnconfined'>;
};

export function isSandboxOff({ project, config }: Repository): boolean {
  return config.sandbox === false && isTrusted(project, SANDBOX_OFF);
}

/** For the card of a task that waits for approval: how its commands will be confined, if not in the usual way. */
export function sandboxTerms({ config }: Repository): { isUnconfined: boolean; text?: string } {
  if (config.sandbox === false)
    return { isUnconfined: true, text: 'The sandbox is turned off, so the gate will run unconfined.' };
  const found = findSandbox(process.env);
  if (typeof found === 'string')
    return { isUnconfined: true, text: `${NO_SANDBOX}, so the gate will run unconfined. ${found}` };
  const entries = entriesOf(config.sandbox);
  return {
    isUnconfined: false,
    text: entries.length > 0 ? `Commands may also reach ${entries.join(', ')}.` : undefined,
  };
}

/** Call when the person has seen `sandboxTerms` and said yes. Returns whether the gate will run unconfined. */
export function agreeToSandbox(repository: Repository): boolean {
  const values = trustItemsOf(repository).flatMap(({ key, value }) => (key === 'sandbox' ? value : []));
  if (values.length > 0) accept(repository.project, values);
  return sandboxTerms(repository).isUnconfined;
}

/** Starts a sandbox with what the person has allowed for the project. */
export function startTrustedSandbox(
  { project, config }: Repository,
  request: SandboxRequest,
  programs = findSandbox(process.env),
): Promise<Sandbox> {
  if (typeof programs === 'string') throw new CrewError(`The sandbox cannot start. ${programs}`, 'unreachable');
  const access = accessWhere(config.sandbox || NO_ACCESS, (entry) => isTrusted(project, sandboxItem(entry)));
  // A client runs git outside its sandbox, with the worktree's own hooks. crew does not, and `prepare` may write them.
  const hooks = [request.token && hooksFolder(project)].filter((path): path is string => /^[^/]/.test(path ?? ''));
  const settingsFiles = [...GUARDED_NAMES.filter((name) => name !== '.git'), '.crew', ...hooks];
  return startSandbox({ ...request, project, programs, access, settingsFiles });
}

/** `work` gets no confinement where there is no sandbox. All that it starts in one ends with it. */
export async function withSandbox<T>(
  context: Context,
  dir: string,
  { env, shown = [] }: { env: Environment; shown?: string[] },
  work: (confinement?: Confinement) => Promise<T>,
): Promise<T> {
  const { project, record, id } = context;
  if (isSandboxOff(context)) return work();
  const found = findSandbox(process.env);
  if (typeof found === 'string') {
    if (!record?.approved || record.isUnconfined) return work();
    throw new CrewError(
      `${NO_SANDBOX}, and task ${id} was not approved to run unconfined. ${found} Then, or to let it run unconfined: crew approve ${id}`,
      'unreachable',
    );
  }
  const boxes = join(project.stateDir, 'sandboxes');
  // A process that was killed has left its folder.
  for (const name of namesIn(boxes)) if (!identityOf(Number.parseInt(name, 10))) await removeBox(join(boxes, name));
  const box = join(boxes, `${process.pid}-${randomUUID()}`);
  let sandbox: Sandbox | undefined;
  try {
    sandbox = await startTrustedSandbox(
      context,
      { dir, box, env, shown, onlyBranch: context.terms?.branch ?? '' },
      found,
    );
    const network = await connectSandbox(sandbox);
    const refusalOf = (output: string) => refusalIn(output, sandbox!, project, env, network.takeRefused());
    return await work({ run: runScript(box), box, refusalIn: refusalOf }).finally(network.close);
  } finally {
    if (sandbox) stopSandbox(sandbox);
    await removeBox(box);
  }
}
