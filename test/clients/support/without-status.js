// Runs a client as if it were a version without OSC 7501, by giving those sequences a number that nobody knows.
import { spawn } from 'node-pty';

const [file, ...args] = process.argv.slice(2);
const { stdin, stdout } = process;
const pty = spawn(file, args, { cols: stdout.columns, rows: stdout.rows });
let unfinished = '';

pty.onData((chunk) => {
  const text = unfinished + chunk;
  unfinished = /\x1b(\]\d*)?$/.exec(text)?.[0] ?? '';
  stdout.write(text.slice(0, text.length - unfinished.length).replaceAll('\x1b]7501;', '\x1b]7599;'));
});
pty.onExit(({ exitCode }) => process.exit(exitCode));
stdin.setRawMode(true).on('data', (bytes) => pty.write(bytes));
