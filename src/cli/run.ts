import { fstatSync } from 'node:fs';
import { hasTerminal, print, readStdin, warn } from '../base/stdio.ts';
import { exitCodeOf, messageOf } from '../protocol/errors.ts';
import { operation } from '../protocol/operations.ts';
import type { Outcome } from '../protocol/outcome.ts';
import { type Command, checkRequired, parseCommand } from '../protocol/parse-command.ts';
import { escapeControls } from '../protocol/text.ts';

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

export function present({ value, out, note, exitCode }: Outcome, json: boolean): void {
  const isJson = json && value !== undefined;
  // First, because a reader that has gone ends the process.
  process.exitCode = exitCode;
  print(isJson ? `${escapeControls(JSON.stringify(value, null, 2))}\n` : (out ?? ''));
  if (note && (!isJson || exitCode)) warn(note);
}
