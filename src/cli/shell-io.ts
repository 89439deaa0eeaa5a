// A command's standard input and output, when it is run from a shell.
import { fstatSync, writeFileSync } from 'node:fs';
import { clearProgress, drawProgress } from '../base/progress.ts';
import { print, readStdin, warn } from '../base/stdio.ts';
import type { Outcome, Params } from '../protocol/command.ts';
import { CrewError, codeOf } from '../protocol/errors.ts';
import { checkRequired } from '../protocol/parse-command.ts';
import { escapeControls, plainText } from '../protocol/text.ts';

/** The arguments, with standard input in place of `-`, or of a text that was left out of a pipe. */
export function completeArgs(command: string, params: Params, given: Record<string, unknown>): Record<string, unknown> {
  const args = { ...given };
  for (const [name, { stdinLimit, isPiped: takesPipe }] of Object.entries(params)) {
    if (!stdinLimit) continue;
    const isPiped = takesPipe && args[name] === undefined && !args.file && !fstatSync(0).isCharacterDevice();
    if (isPiped) checkRequired(command, params, { ...args, [name]: '-' });
    if (args[name] === '-' || isPiped) args[name] = readStdin(stdinLimit);
  }
  checkRequired(command, params, args);
  return args;
}

export function present({ value, out = '', file, note, exitCode }: Outcome, json: boolean): void {
  const isJson = json && value !== undefined;
  // Set before printing, because a closed pipe ends the process at once.
  process.exitCode = exitCode;
  if (file !== undefined) save(file, isJson ? JSON.stringify(value) : out);
  else print(isJson ? `${escapeControls(JSON.stringify(value, null, 2))}\n` : out);
  if (note && (!isJson || exitCode)) warn(note);
}

/** Shows live output only on a terminal. The end of the output is in the result either way. */
export function showOutput(output: string): void {
  if (!fstatSync(2).isCharacterDevice()) return;
  const text = plainText(output);
  clearProgress(text);
  process.stderr.write(text);
  drawProgress();
}

function save(file: string, content: string | Buffer): void {
  try {
    writeFileSync(file, content);
  } catch (error) {
    throw new CrewError(`Cannot write ${file} (${codeOf(error)}). Check that its folder exists and is yours.`);
  }
}
