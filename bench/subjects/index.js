import { findCrew } from './crew.js';
import { findTmux } from './tmux.js';
import { findZellij } from './zellij.js';

/**
 * A subject is `{ name, kind, version, drive(sandbox) }`, and `drive` returns:
 *
 * - `start(panes)`: readies a server with one full-size pane for each `{ name, command }`;
 * - `viewer`: the command that shows the first pane and sends keys to it;
 * - `startsWithViewer`, if the panes run only once there is a viewer;
 * - `serverPid(panePids)`;
 * - `screen(name)` and `history(name)`: a pane's text, without and with what scrolled off;
 * - `stop()`.
 */
export async function findSubjects() {
  return [await findCrew(), ...(await findTmux()), ...(await findZellij())];
}
