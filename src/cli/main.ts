// The `crew` command: parses the command line, runs the named command and prints its result.

import { existsSync } from 'node:fs';
import { version } from '../../package.json';
import { attempt } from '../base/attempt.ts';
import { withBlockingProgress, withProgress } from '../base/progress.ts';
import { hasTerminal, print, warn } from '../base/stdio.ts';
import { loadCommand, loadCommands } from '../catalog/dispatch.ts';
import { hasAgentMarker } from '../project/environment.ts';
import { findProject } from '../project/project.ts';
import type { ArgsOf, Params } from '../protocol/command.ts';
import { exitCodeOf, messageOf } from '../protocol/errors.ts';
import { parseArguments, splitName } from '../protocol/parse-command.ts';
import { JOB_PREFIX } from '../protocol/wire.ts';
import { oldHookFolders } from '../setup/old-hook-folders.ts';
import { withRestartOffer } from './offer-restart.ts';
import { SHELL_COMMANDS } from './registry.ts';
import { completeArgs, present, showOutput } from './shell-io.ts';

main(process.argv.slice(2)).then(
  // All output is written by now, and closing a socket in good order would take another millisecond.
  () => process.exit(),
  (error) => {
    warn(`crew: ${messageOf(error)}`);
    process.exit(exitCodeOf(error));
  },
);

async function main(given: string[]): Promise<void> {
  const [first = ''] = given;
  if (process.send && first.startsWith(JOB_PREFIX)) return (await import('../catalog/job.ts')).serveJob();
  if (['--version', '-V', '-v', 'version'].includes(first)) return print(`${version}\n`);
  const wantsHelp = ['--help', '-h', 'help'].includes(first);
  const hasName = first && !first.startsWith('-');
  const words = wantsHelp ? given.slice(1) : hasName ? given : [defaultCommand(given), ...given];
  const found = splitName(words, Object.keys(SHELL_COMMANDS));
  if (!found) return print((await loadHelp()).forUnknown(words, wantsHelp));

  const { name, rest } = found;
  const command = await loadCommand(name, SHELL_COMMANDS);
  const { args, json, help } = parseArguments(name, command.params, rest);
  if (help || wantsHelp) return print((await loadHelp()).forCommand(name));
  await undoOldHooksOnce(name);
  const complete = completeArgs(name, command.params, args) as ArgsOf<Params>;
  const doing = typeof command.doing === 'function' ? command.doing(complete) : command.doing;
  // git blocks this thread, so a local command's progress has to be drawn before it begins.
  const showing = 'server' in command ? withProgress : withBlockingProgress;
  const origin = { name, progress: showOutput, commands: loadAll };
  const perform = () => showing(doing, () => command.perform(complete, origin));
  present(await withRestartOffer(name, perform), json);
}

function loadAll() {
  return loadCommands(SHELL_COMMANDS);
}

async function loadHelp() {
  const { Help } = await import('./help.ts');
  return new Help(await loadAll());
}

function defaultCommand(words: string[]): string {
  const isPersonAtTerminal = words.length === 0 && hasTerminal() && !process.env.CREW_AGENT;
  return isPersonAtTerminal || words.some((word) => word !== '--json') ? 'dashboard' : 'list';
}

/** The git hooks of version 0.1.0 are undone by the person's next command, but not in a commit or a completion. */
async function undoOldHooksOnce(name: string): Promise<void> {
  const { env } = process;
  if (/^(hook |commit-msg|pre-commit|complete$|mcp)/.test(name) || env.CREW_AGENT || hasAgentMarker(env)) return;
  const project = attempt(() => findProject(process.cwd(), env));
  if (!project || !Object.values(attempt(() => oldHookFolders(project.stateDir, env)) ?? {}).some(existsSync)) return;
  try {
    for (const change of (await import('../setup/old-hooks.ts')).undoOldHooks(project, env)) warn(`crew: ${change}`);
  } catch (error) {
    warn(`crew: Cannot take back the core.hooksPath that an earlier crew init set. ${messageOf(error)}`);
  }
}
