import { fileURLToPath } from 'node:url';
import { DONE, READY } from './markers.js';
import { RECORDED_CLIENTS } from './recordings.js';

// Every pane's program shows READY and creates $PANE.ready. Those in shell keep Node's shared pages, and its
// start-up, out of the figures.
const ANNOUNCE = `printf '${READY}\\r'; : > "$PANE.ready"`;
const AWAIT_GO = `mkfifo "$PANE.go"; exec 3<> "$PANE.go"; ${ANNOUNCE}; read -r _ <&3`;
const REST = 'exec sleep 3600';

/** Prints nothing more. */
export const quietPane = (name) => shellPane(name, `${ANNOUNCE}; ${REST}`);

/** On `session.go`, prints the file and then DONE. Answers to any queries in it are not echoed. */
export const printingPane = (name, file) =>
  shellPane(name, `stty -echo; ${AWAIT_GO}; cat "$1" && printf ${DONE} && : > "$PANE.done"; ${REST}`, file);

/** On `session.go`, prints the file over and over. */
export const floodingPane = (name, file) => shellPane(name, `${AWAIT_GO}; while cat "$1"; do :; done`, file);

/** Prints the file and a last line, and then answers keys. */
export function fullEchoPane(name, file, lastLine = '') {
  return shellPane(name, 'cat "$1"; echo "$2"; shift 2; exec "$@"', file, lastLine, ...echoPane(name).command);
}

export const echoPane = (name) => nodePane(name, 'echo.js');
export const listenerPane = (name) => nodePane(name, 'listener.js');
export const busyAgents = (count) => times(count, (index) => nodePane(`agent${index}`, 'agent.js', `${index}`));
export const scrollingAgents = (count) =>
  times(count, (index) => nodePane(`agent${index}`, 'agent.js', `${index}`, 'scrolling'));

/** The five clients in turn, each from another place in its recording. */
export const recordedAgents = (count) =>
  times(count, (index) =>
    playingPane(`agent${index}`, RECORDED_CLIENTS[index % RECORDED_CLIENTS.length], index / count),
  );

export const playingPane = (name, client, from) => nodePane(name, 'player.js', client, `${from}`);

/** Runs the pane's program on `session.go`. For one that would take READY off the screen before a viewer saw it. */
export const onGo = ({ name, command }) => shellPane(name, `${AWAIT_GO}; exec "$@"`, ...command);

export const times = (count, create) => Array.from({ length: count }, (_, index) => create(index));

const shellPane = (name, script, ...args) => ({ name, command: ['/bin/sh', '-c', script, name, ...args] });

function nodePane(name, program, ...args) {
  return { name, command: [process.execPath, fileURLToPath(new URL(`programs/${program}`, import.meta.url)), ...args] };
}
