// Starting crew's two background processes, the server and the terminal host.
import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { CrewError } from '../protocol/errors.ts';
import type { Environment } from '../protocol/wire.ts';
import { attempt } from './attempt.ts';
import { logPath } from './log.ts';

/** They need only these variables. Each member gets the environment of the command that summons it. */
const KEPT_VARIABLES = 'PATH HOME TMPDIR XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME LD_LIBRARY_PATH'.split(' ');
/** They run for days. By default V8 lets its heap grow to four times what is live, and each helper thread keeps memory. */
const NODE_FLAGS = ['--max-semi-space-size=1', '--heap-growing-percent=15', '--v8-pool-size=1'];
/** Left alone, glibc keeps freed memory in a pool for each thread, and the host has a thread for each pane. */
const MALLOC = { GLIBC_TUNABLES: 'glibc.malloc.arena_max=1:glibc.malloc.mmap_threshold=32768' };
/** The descriptor on which a new process tells its starter that it is ready, or why it is not. */
export const STARTER = 3;
const READY = 'ready';

export interface Daemon {
  file: string;
  args: string[];
  env: Environment;
}

export function daemonOf(script: string, args: string[], node = process.execPath): Daemon {
  const env = { ...Object.fromEntries(KEPT_VARIABLES.map((name) => [name, process.env[name]])), ...MALLOC };
  return { file: node, args: [...NODE_FLAGS, join(dirname(script), 'daemon.cjs'), script, ...args], env };
}

/** Resolves when the new process listens, or has found that another one got there first. */
export async function startDaemon({ file, args, env }: Daemon, stateDir: string, name: string): Promise<void> {
  const { spawn } = process.getBuiltinModule('node:child_process');
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  const log = openSync(logPath(stateDir), 'a', 0o600);
  const daemon = spawn(file, args, { cwd: '/', env, detached: true, stdio: ['ignore', 'ignore', log, 'pipe'] });
  closeSync(log);
  daemon.unref();
  let report = '';
  await new Promise((resolve, reject) => {
    daemon.on('error', reject);
    (daemon.stdio[STARTER] as Readable).on('data', (text) => (report += text)).on('close', resolve);
  });
  if (report !== READY)
    throw new CrewError(report || `The crew's ${name} could not start. See ${logPath(stateDir)}.`, 'unreachable');
}

/** Tells the starter how the start went. False when nobody heard it, as when the starter was interrupted. */
export function reportStart(fault = READY): boolean {
  const isHeard = attempt(() => writeSync(STARTER, fault)) !== undefined;
  attempt(() => closeSync(STARTER));
  return isHeard;
}
