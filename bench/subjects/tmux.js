import { COLUMNS, HISTORY_LINES, ROWS } from '../harness/size.js';
import { onPath, versionOf } from './installed.js';

// The same history and colours as crew, and none of the delays and timers that a tmux user can switch off.
const SETTINGS = `
set -g history-limit ${HISTORY_LINES}
set -g default-terminal tmux-256color
set -as terminal-features ',xterm-256color:RGB'
set -s escape-time 0
set -g status-interval 0
set -g automatic-rename off
`;

/** One subject for each version on PATH. */
export async function findTmux() {
  const subjects = new Map();
  for (const file of onPath('tmux')) {
    const version = await versionOf([file, '-V']);
    if (subjects.has(version)) continue;
    subjects.set(version, { name: `tmux-${version}`, kind: 'tmux', version, drive: (sandbox) => drive(file, sandbox) });
  }
  return [...subjects.values()];
}

function drive(file, sandbox) {
  const tmux = [file, '-u', '-S', sandbox.path('tmux.sock'), '-f', sandbox.write('tmux.conf', SETTINGS)];
  const run = (...args) => sandbox.run([...tmux, ...args]);
  return {
    async start([first, ...others]) {
      // One row goes to the status line.
      await run('new-session', '-d', '-x', `${COLUMNS}`, '-y', `${ROWS - 1}`, '-n', first.name, ...first.command);
      for (const { name, command } of others) await run('new-window', '-d', '-n', name, ...command);
    },
    viewer: [...tmux, 'attach-session'],
    nextKey: '\x02n',
    serverPid: async () => Number(await run('display-message', '-p', '#{pid}')),
    screen: (name) => run('capture-pane', '-p', '-t', `:=${name}`),
    history: (name) => run('capture-pane', '-p', '-S', '-', '-t', `:=${name}`),
    stop: () => run('kill-server'),
  };
}
