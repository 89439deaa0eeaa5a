// The programs that a sandbox is made of, and whether one can start on this machine.
import { findExecutable } from '../../base/executables.ts';
import { readProc } from '../../base/process-identity.ts';
import { runProgram } from '../../base/run-program.ts';
import { lastLine } from '../../protocol/text.ts';
import type { Environment } from '../../protocol/wire.ts';

export type Programs = Record<'bwrap' | 'nsenter' | 'setpriv' | 'setsid' | 'flock' | 'bash' | 'env' | 'git', string>;

export const NAMESPACES = ['--unshare-user', '--unshare-net', '--unshare-pid', '--unshare-ipc'];
const SYSTEM_PATH = { PATH: '/usr/bin:/bin:/usr/sbin' };
const INSTALL = 'Install bubblewrap with your package manager, as in sudo apt install bubblewrap.';
const RESTRICTED = 'sys/kernel/apparmor_restrict_unprivileged_userns';

/** The programs, or the reason why no sandbox can start, with its cure. `env` is the person's, never a worktree's. */
export function findSandbox(env: Environment): Programs | string {
  if (process.platform !== 'linux') return "crew's sandbox works only on Linux.";
  const bwrap = findExecutable('bwrap', env, '/');
  if (!bwrap) return `bwrap is not on PATH. ${INSTALL}`;
  const programs: Record<string, string | undefined> = { bwrap };
  for (const name of ['nsenter', 'setpriv', 'setsid', 'flock', 'bash', 'env', 'git']) {
    programs[name] = findExecutable(name, name === 'git' ? env : SYSTEM_PATH, '/') ?? findExecutable(name, env, '/');
    if (!programs[name])
      return `${name} is not installed. On Debian, nsenter, setpriv, setsid and flock come with util-linux.`;
  }
  const trial = [...NAMESPACES, '--ro-bind', '/', '/', '--proc', '/proc', programs.env!];
  const { ok, stderr } = runProgram(bwrap, trial, { env: {}, timeout: 10_000 });
  if (ok) return programs as Programs;
  const cure =
    readProc('.', RESTRICTED).trim() === '1'
      ? 'AppArmor restricts user namespaces here. Give bwrap a profile, or run sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0.'
      : 'It needs user namespaces, which a container or the sysctl user.max_user_namespaces may forbid.';
  return `bwrap cannot start (${lastLine(stderr.trim()) || 'it failed'}). ${cure}`;
}

export const withoutSandbox = (reason: string): string =>
  `Without a sandbox, workers ask before their commands and gates run unconfined. ${reason}`;
