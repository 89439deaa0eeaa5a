import { Help } from '../../src/cli/help.ts';
import { SHELL_COMMANDS } from '../../src/cli/registry.ts';
import { loadCommands } from '../../src/commands/dispatch.ts';
import * as parser from '../../src/protocol/parse-command.ts';

const all = await loadCommands(SHELL_COMMANDS);
const help = new Help(all);

/** The names of the commands that help shows. */
export const LISTED = help.listed.map(([name]) => name);
export const declarationOf = (name) => new Map(all).get(name);

/** Reads a command line as the shell's `crew` does. */
export function parseCommand(words) {
  const { name, rest } = parser.splitName(words, Object.keys(SHELL_COMMANDS)) ?? help.forUnknown(words, false);
  return { op: name, ...parser.parseArguments(name, declarationOf(name).params, rest) };
}

export const checkRequired = ({ op, args }) => parser.checkRequired(op, declarationOf(op).params, args);
