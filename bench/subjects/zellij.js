import { readFileSync, rmSync } from 'node:fs';
import { parentOf } from '../harness/processes.js';
import { HISTORY_LINES } from '../harness/size.js';
import { until } from '../harness/until.js';
import { onPath, versionOf } from './installed.js';

const SESSION = 'bench';

// The same history as crew, keys straight to the pane, and no pop-ups or periodic saving.
const SETTINGS = `
scroll_buffer_size ${HISTORY_LINES}
default_mode "locked"
pane_frames false
show_startup_tips false
show_release_notes false
session_serialization false
disable_session_metadata true
keybinds { locked { bind "Ctrl n" { GoToNextTab; }; }; }
`;

export async function findZellij() {
  const [file] = onPath('zellij');
  if (!file) return [];
  const version = await versionOf([file, '--version']);
  return [{ name: `zellij-${version}`, kind: 'zellij', version, drive: (sandbox) => drive(file, sandbox) }];
}

// zellij keeps its socket under XDG_RUNTIME_DIR, which is the sandbox's.
function drive(file, sandbox) {
  const zellij = [file, '--config', sandbox.write('zellij.kdl', SETTINGS)];
  const act = (...args) => sandbox.run([...zellij, '--session', SESSION, 'action', ...args]);

  // Only the focused pane can be read, so reading a hidden one also shows it.
  async function dump(name, ...flags) {
    const path = sandbox.path('dump.txt');
    rmSync(path, { force: true });
    await act('go-to-tab-name', name);
    await act('dump-screen', ...flags, path);
    let text;
    await until('the screen dump', () => {
      text = readFileSync(path, { encoding: 'utf8', flag: 'a+' });
      return text !== '';
    });
    return text;
  }

  return {
    // The viewer starts the server and its panes, from this layout.
    start: async (panes) => sandbox.write('layout.kdl', `layout {\n${panes.map(tab).join('\n')}\n}\n`),
    viewer: [...zellij, '--session', SESSION, '--new-session-with-layout', sandbox.path('layout.kdl')],
    startsWithViewer: true,
    nextKey: '\x0e',
    serverPid: async ([pane]) => parentOf(pane),
    screen: (name) => dump(name),
    history: (name) => dump(name, '--full'),
    stop: () => sandbox.run([...zellij, 'kill-session', SESSION]),
  };
}

// No tab bar or status bar: each is a plugin that would run once for every tab.
function tab({ name, command: [file, ...args] }, index) {
  const quote = (text) => JSON.stringify(text);
  return `tab name=${quote(name)} focus=${index === 0} {
    pane command=${quote(file)} { args ${args.map(quote).join(' ')}; }
  }`;
}
