// Runs a program in a terminal of its own, and appends each thing that it prints to $RECORDING, as a line of
// JSON: [milliseconds, text].
import { appendFileSync } from 'node:fs';
import { spawn } from 'node-pty';
import { RECORDED_SIZE } from '../../harness/size.js';

const [file, ...args] = process.argv.slice(2);
const pty = spawn(file, args, RECORDED_SIZE);
pty.onData((text) => {
  appendFileSync(process.env.RECORDING, `${JSON.stringify([Math.round(performance.now()), text])}\n`);
  process.stdout.write(text);
});
pty.onExit(({ exitCode }) => process.exit(exitCode));
process.stdin.setRawMode(true).on('data', (bytes) => pty.write(bytes));
