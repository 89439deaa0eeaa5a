// Starts a crew's server in the background.
import { closeSync, mkdirSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { logPath } from '../base/log.ts';
import { CrewError } from '../protocol/errors.ts';
import { FOR_VIEW, READY } from '../protocol/wire.ts';
import type { Project } from './project.ts';

/** The server needs only these variables. Each member gets the environment of the command that summons it. */
const KEPT_VARIABLES = ['PATH', 'HOME', 'TMPDIR', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'LD_LIBRARY_PATH'];
/** The server runs for days. By default V8 lets its heap grow to four times what is live, and each helper thread keeps memory. */
const NODE_FLAGS = ['--max-semi-space-size=1', '--heap-growing-percent=15', '--v8-pool-size=1'];
/** Left alone, glibc keeps freed memory in a pool for each thread, and the server has a thread for each pane. */
const MALLOC = { GLIBC_TUNABLES: 'glibc.malloc.arena_max=1:glibc.malloc.mmap_threshold=32768' };

/** Resolves when the new server listens, or has found that another one got there first. */
export async function startServer(project: Project, isForView = false): Promise<void> {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const script = fileURLToPath(new URL('server.cjs', import.meta.url));
  mkdirSync(project.stateDir, { recursive: true, mode: 0o700 });
  const logFile = logPath(project.stateDir);
  const log = openSync(logFile, 'a', 0o600);
  const args = [...NODE_FLAGS, script, JSON.stringify(project), ...(isForView ? [FOR_VIEW] : [])];
  const server = spawn(process.execPath, args, {
    cwd: '/',
    env: { ...Object.fromEntries(KEPT_VARIABLES.map((name) => [name, process.env[name]])), ...MALLOC },
    detached: true,
    stdio: ['ignore', 'ignore', log, 'pipe'],
  });
  closeSync(log);
  server.unref();
  let report = '';
  await new Promise((resolve, reject) => {
    server.on('error', reject);
    (server.stdio[3] as Readable).on('data', (text) => (report += text)).on('close', resolve);
  });
  if (report !== READY)
    throw new CrewError(report || `The crew's server could not start. See ${logFile}.`, 'unreachable');
}
