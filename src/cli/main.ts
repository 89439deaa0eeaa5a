// The command. What only some commands need is in other bundles, so that the frequent ones start quickly.
import { existsSync, writeFileSync } from 'node:fs';
import { attempt } from '../base/attempt.ts';
import { hasAgentMarker } from '../clients/environment.ts';
import { reportHookEvent } from '../clients/hooks/report-event.ts';
import { findProject } from '../project/project.ts';
import { CrewError, codeOf } from '../protocol/errors.ts';
import { isLocal, isTaskOperation, type ServerOperation } from '../protocol/operations.ts';
import { oldHookFolders } from '../setup/old-hook-folders.ts';
import { loadBundle } from './load-bundle.ts';
import { performOnServer } from './remote.ts';
import { completeArgs, present, readCommandLine, runMain } from './run.ts';

runMain(async () => {
  const command = readCommandLine();
  if (typeof command === 'string' || command.help) return loadBundle('local.cjs');
  const { op, json } = command;
  if (hasOldHooks(op)) loadBundle('upgrade.cjs');
  if (isLocal(op)) return loadBundle(op === 'mcp' ? 'mcp.cjs' : 'local.cjs');
  if (isTaskOperation(op)) return loadBundle(op === 'hook scope' ? 'scope-hook.cjs' : 'tasks.cjs');
  if (op === 'attach' && String(command.args.name).includes(':')) return loadBundle('local.cjs');
  await (op === 'hook event' ? reportHookEvent() : perform(op, completeArgs(command), json));
  // All output is written by now, and closing the socket in good order would take another millisecond.
  process.exit();
});

/** They are undone by the person's next command: not by an agent's, nor in the middle of a commit or a completion. */
function hasOldHooks(op: string): boolean {
  const { env } = process;
  if (/^(hook |commit-msg|pre-commit|complete$|mcp)/.test(op) || env.CREW_AGENT || hasAgentMarker(env)) return false;
  const folders = attempt(() => oldHookFolders(findProject(process.cwd(), env).stateDir, env));
  return Object.values(folders ?? {}).some(existsSync);
}

async function perform(op: ServerOperation, args: Record<string, unknown>, json: boolean): Promise<void> {
  const outcome = await performOnServer(op, args);
  if (typeof args.output !== 'string' || args.output === '-') return present(outcome, json);
  try {
    writeFileSync(args.output, json ? JSON.stringify(outcome.value) : (outcome.out ?? ''));
  } catch (error) {
    throw new CrewError(`Cannot write ${args.output} (${codeOf(error)}). Check that its folder exists and is yours.`);
  }
}
