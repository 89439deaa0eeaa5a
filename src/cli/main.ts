// The command. What only some commands need is in other bundles, so that the frequent ones start quickly.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { CrewError, codeOf } from '../protocol/errors.ts';
import { isLocal, isTaskOperation } from '../protocol/operations.ts';
import { reportHookEvent } from './hook.ts';
import { performOnServer } from './remote.ts';
import { completeArgs, present, readCommandLine, runMain } from './run.ts';

runMain(async () => {
  // It runs before each of an agent's writes, so it skips even the parser.
  if (process.argv.slice(2).join(' ') === 'hook scope') return load('./scope-hook.cjs');
  const command = readCommandLine();
  if (typeof command === 'string' || command.help) return load('./local.cjs');
  const { op, json } = command;
  if (isLocal(op)) return load(op === 'mcp' ? './mcp.cjs' : './local.cjs');
  if (isTaskOperation(op)) return load(op === 'hook scope' ? './scope-hook.cjs' : './tasks.cjs');
  if (op === 'hook event') return reportHookEvent();

  const args = await completeArgs(command);
  const outcome = await performOnServer(op, args);
  if (typeof args.output !== 'string' || args.output === '-') return present(outcome, json);
  try {
    writeFileSync(args.output, json ? JSON.stringify(outcome.value) : (outcome.out ?? ''));
  } catch (error) {
    throw new CrewError(`Cannot write ${args.output} (${codeOf(error)}). Check that its folder exists and is yours.`);
  }
});

function load(bundle: string): void {
  createRequire(import.meta.url)(bundle);
}
