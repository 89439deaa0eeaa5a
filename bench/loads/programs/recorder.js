// Runs a program in a terminal of its own, and appends all that it prints to $RECORDING.
import { appendFileSync } from 'node:fs';
import { spawn } from 'node-pty';
import { RECORDED_SIZE } from '../../harness/size.js';

const [file, ...args] = process.argv.slice(2);
const pty = spawn(file, args, { ...RECORDED_SIZE, encoding: null });
pty.onData((bytes) => {
  appendFileSync(process.env.RECORDING, bytes);
  process.stdout.write(bytes);
});
pty.onExit(({ exitCode }) => process.exit(exitCode));
process.stdin.setRawMode(true).on('data', (bytes) => pty.write(bytes));
