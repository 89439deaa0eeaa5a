import { constants, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { join as joinWords, quote } from 'shlex';
import { findExecutable } from '../base/executables.ts';
import { runtimeDir, shortHash } from '../base/paths.ts';
import { outputOf } from '../base/run-program.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Launch } from '../pty/process.ts';
import type { RemotePane } from '../pty/remote/remote-pane.ts';

// No key, bar or mode of tmux's own: crew's pane is the only way in, so there is still one input guard.
const CONFIG = `
set -g status off
set -g prefix None
set -s escape-time 0
set -s focus-events on
set -s extended-keys on
set -s set-clipboard on
set -g default-terminal tmux-256color
set -as terminal-features ',xterm-256color:RGB:extkeys:sync'
set -as terminal-overrides ',xterm-256color:smcup@:rmcup@'
`;
const STATUS_REPORT = /\x1b\]7501;([^\x07\x1b]*)(?:\x07|\x1b\\)/g;
const MAX_REPORT_LENGTH = 4096;

/**
 * Runs a program in a tmux server of its own and shows it in a pane, so that it outlives all of crew's processes. If
 * that tmux is running already, the launch attaches to it.
 */
export async function inTmux(program: Launch, dir: string): Promise<{ launch: Launch; isRunning: boolean }> {
  const executable = findExecutable('tmux', program.env, program.cwd);
  if (!executable)
    throw new CrewError(
      'The tmux backend needs tmux 3.2 or later on PATH. Install it, or leave out --backend.',
      'unreachable',
    );
  const path = (name: string) => join(dir, `tmux-${name}`);
  const file = (name: string) => quote(path(name));
  const socket = join(runtimeDir(), `${shortHash(dir)}.tmux`);
  const tmux = joinWords([executable, '-u', '-S', socket, '-f', path('config')]);
  const isRunning = await outputOf(executable, ['-S', socket, 'has-session']).then(
    () => true,
    () => false,
  );
  if (!isRunning) writeFileSync(path('report'), '');

  // A script, because tmux limits the length of a command. It keeps what tmux would drop: the exit code and the last screen.
  const inner = `unset TMUX TMUX_PANE TERM_PROGRAM TERM_PROGRAM_VERSION
echo $$ > ${file('pid')}
trap : INT QUIT
${joinWords([program.file, ...program.args])}
echo $? > ${file('code')}
${tmux} capture-pane -e -p -J -S - > ${file('screen')}
`;
  // tmux swallows status reports, so a copy of the program's output goes to a pipe that we read. It takes # as a format.
  const tap = quote(`exec cat > ${file('output')}`.replace(/[#%]/g, '$&$&'));
  // Answers to tmux's queries may come after it has ended, and must not be echoed onto the last screen.
  // The pipe is held open here, so that its writer lives on while there is no server to read it.
  const outer = `exec 9<> ${file('output')}
${tmux} new-session -A -s crew /bin/sh ${file('inner')} \\; pipe-pane ${tap} 9<&-
[ -f ${file('code')} ] || exit 1
command -p stty -echo
printf '\\033[H\\033[2J\\033[3J%s\\n' "$(cat ${file('screen')})"
exit "$(cat ${file('code')})"
`;
  for (const name of ['config', 'inner', 'outer', 'code', 'screen', 'output']) rmSync(path(name), { force: true });
  for (const [name, text] of Object.entries({ config: CONFIG, inner, outer }))
    writeFileSync(path(name), text, { mode: 0o600 });
  await outputOf('mkfifo', ['-m', '600', path('output')], { env: { PATH: '/usr/bin:/bin' } });

  return { launch: { ...program, file: '/bin/sh', args: [path('outer')] }, isRunning };
}

/** Gives a pane the reports and the process id that its tmux hides. A program reports only changes, so `keepsReport` stores the last. */
export function followTmux(pane: RemotePane, dir: string, keepsReport: boolean): void {
  const read = (name: string) => readFileSync(join(dir, `tmux-${name}`), { encoding: 'latin1', flag: 'a+' });
  pane.innerPid = () => Number(read('pid'));
  if (!pane.status && read('report')) pane.takeStatus(read('report'));
  const keep = (report: string) => keepsReport && writeFileSync(join(dir, 'tmux-report'), report, 'latin1');
  if (!pane.exit) relayReports(join(dir, 'tmux-output'), pane, keep);
}

function relayReports(pipe: string, pane: RemotePane, keep: (report: string) => void): void {
  // The pipe is opened for writing too, so that it never reads as ended.
  const output = new Socket({ fd: openSync(pipe, constants.O_RDWR | constants.O_NONBLOCK), writable: false });
  let rest = '';
  output.setEncoding('latin1').on('data', (more: string) => {
    const text = rest + more;
    let end = 0;
    for (const report of text.matchAll(STATUS_REPORT)) {
      pane.takeStatus(report[1]!);
      keep(report[1]!);
      end = report.index + report[0].length;
    }
    rest = text.slice(Math.max(end, text.length - MAX_REPORT_LENGTH));
  });
  pane.once('closed', () => output.destroy());
}
