// Runs a command with an empty environment, a scratch home and no network but loopback. All that it starts ends with it.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const isRoot = process.getuid?.() === 0;
// The capabilities of a user namespace are needed to bring loopback up, and are dropped straight after.
const asUser = isRoot ? [] : ['--map-current-user', '--keep-caps'];
const unshare = [...asUser, '--net', '--pid', '--fork', '--mount-proc', '--kill-child'];
// The shell stays as process 1, which has to reap orphans.
const script = 'ip link set lo up && setpriv --inh-caps=-all --ambient-caps=-all "$@"; exit $?';

const scratch = mkdtempSync(join(tmpdir(), 'crew-'));
symlinkSync(process.execPath, join(scratch, 'node'));
mkdirSync(join(scratch, 'home'));
const env = {
  PATH: `${scratch}:/usr/sbin:/usr/bin:/sbin:/bin`,
  HOME: join(scratch, 'home'),
  TMPDIR: scratch,
  LANG: 'C.UTF-8',
  ...(process.env.MESSAGES && { MESSAGES: process.env.MESSAGES }),
  ...(!process.stdout.isTTY && { NO_COLOR: '1' }),
};
const run = (command, options) =>
  spawnSync('unshare', [...unshare, 'sh', '-c', script, 'sh', ...command], { env, ...options });

// Ctrl+C ends the command, and this process stays to clean up.
process.on('SIGINT', () => {});
const probe = run(['true']);
if (probe.status === 0) {
  process.exitCode = run(process.argv.slice(2), { stdio: 'inherit' }).status ?? 1;
} else {
  console.error(
    `Cannot isolate the tests (${probe.error?.message ?? String(probe.stderr).trim()}). ` +
      'They need Linux with unshare, setpriv and ip, and either root or unprivileged user namespaces.',
  );
  process.exitCode = 1;
}
rmSync(scratch, { recursive: true, force: true });
