import { fstatSync, readSync, writeSync } from 'node:fs';
import { decodeText } from '../base/files.ts';
import { CrewError, codeOf, exitCodeOf, messageOf } from '../protocol/errors.ts';
import { formatBytes } from '../protocol/limits.ts';
import { operation } from '../protocol/operations.ts';
import type { Outcome } from '../protocol/outcome.ts';
import { type Command, checkRequired, parseCommand } from '../protocol/parse-command.ts';
import { escapeControls, plainText } from '../protocol/text.ts';

/** Runs a command, turning any error into a sentence and an exit code. */
export function runMain(main: () => Promise<void>): void {
  main().catch((error) => {
    warn(`crew: ${messageOf(error)}`);
    process.exitCode = exitCodeOf(error);
  });
}

export function readCommandLine(): Command | 'help' | 'version' {
  const words = process.argv.slice(2);
  const [first = '', ...rest] = words;
  if (['--version', '-V', '-v', 'version'].includes(first)) return 'version';
  if (['--help', '-h', 'help'].includes(first)) return rest.length > 0 ? { ...parseCommand(rest), help: true } : 'help';
  if (first && !first.startsWith('-')) return parseCommand(words);
  const wantsDashboard =
    words.some((word) => word !== '--json') || (words.length === 0 && hasTerminal() && !process.env.CREW_AGENT);
  return parseCommand([wantsDashboard ? 'dashboard' : 'list', ...words]);
}

export function hasTerminal(): boolean {
  const { isatty } = process.getBuiltinModule('node:tty');
  return isatty(0) && isatty(1);
}

/** The arguments, with standard input in place of `-`, or of a text that was left out of a pipe. */
export function completeArgs(command: Command): Record<string, unknown> {
  const args = { ...command.args };
  for (const [name, { stdinLimit, isPiped: takesPipe }] of Object.entries(operation(command.op).params)) {
    if (!stdinLimit) continue;
    const isPiped = takesPipe && args[name] === undefined && !args.file && !fstatSync(0).isCharacterDevice();
    if (isPiped) checkRequired({ ...command, args: { ...args, [name]: '-' } });
    if (args[name] === '-' || isPiped) args[name] = readStdin(stdinLimit);
  }
  checkRequired({ ...command, args });
  return args;
}

/** Not through process.stdin, for the same reason as `write`. */
export function readStdin(limit: number): string {
  const chunks: Buffer[] = [];
  const chunk = Buffer.allocUnsafe(64 * 1024);
  for (let size = 0; size <= limit; ) {
    const length = whenReady(() => readSync(0, chunk));
    if (length === 0) return decodeText(Buffer.concat(chunks));
    chunks.push(Buffer.from(chunk.subarray(0, length)));
    size += length;
  }
  throw new CrewError(`Standard input is over the limit of ${formatBytes(limit)}. Put it in a file, and name that.`);
}

export function present({ value, out, note, exitCode }: Outcome, json: boolean): void {
  const isJson = json && value !== undefined;
  // First, because a reader that has gone ends the process.
  process.exitCode = exitCode;
  print(isJson ? `${escapeControls(JSON.stringify(value, null, 2))}\n` : (out ?? ''));
  if (note && (!isJson || exitCode)) warn(note);
}

/** No command's output can control a terminal. Bytes are a file's own, and stay exact for a pipe or another file. */
export function print(text: string | Buffer): void {
  const isExact = typeof text !== 'string' && !fstatSync(1).isCharacterDevice();
  // A carriage return that ends a line does no harm, and without it a patch would not apply.
  write(1, isExact ? text : text.toString().split('\r\n').map(plainText).join('\r\n'));
}

export function warn(text: string): void {
  write(2, `${plainText(text)}\n`);
}

/** Not through process.stdout, whose loading would add a tenth to a quick command. */
function write(fd: number, text: string | Buffer): void {
  try {
    for (let rest = Buffer.from(text); rest.length > 0; ) rest = rest.subarray(whenReady(() => writeSync(fd, rest)));
  } catch (error) {
    // A reader such as `head` may have seen enough.
    process.exit(codeOf(error) === 'EPIPE' ? undefined : exitCodeOf(error));
  }
}

/** Another program may have made a descriptor non-blocking. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
