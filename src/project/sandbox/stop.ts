import { attempt } from '../../base/attempt.ts';
import { commandOfProcess, identityOf } from '../../base/process-identity.ts';
import { outputOf } from '../../base/run-program.ts';
import { type Sandbox, scratchOf } from './spec.ts';

export const isRunning = ({ pid, identity }: Sandbox): boolean => identityOf(pid) === identity;

/** The last argument of bwrap, and of a sandbox's first process. */
export const KEEPER_NAME = 'crew-sandbox';

/** Whether a process only keeps a sandbox alive. A command's orphans have the same parent as the keeper's own child. */
export function keepsSandbox(pid: number, parent: number): boolean {
  const isKeeper = (each: number) => commandOfProcess(each).at(-2) === KEEPER_NAME;
  return isKeeper(pid) || (isKeeper(parent) && commandOfProcess(pid).join(' ').trim() === 'sleep infinity');
}

/** Ends every process in it. */
export function stopSandbox(sandbox: Sandbox): void {
  if (isRunning(sandbox)) attempt(() => process.kill(sandbox.pid, 'SIGKILL'));
}

/** Removes a sandbox's own files, its scratch files and any copy. A command may have left folders that it cannot open. */
export async function removeBox(box: string): Promise<void> {
  const paths = [box, ...['', '-var', '-copy'].map((ending) => scratchOf(box) + ending)];
  const script = 'rm -rf "$@" 2>/dev/null || { chmod -Rf u+rwx "$@"; rm -rf "$@"; }';
  await outputOf('/bin/sh', ['-c', script, 'sh', ...paths], { env: { PATH: '/usr/bin:/bin' } });
}
