// The command. What only some commands need is in local.cjs, so that the frequent ones start quickly.
import { createRequire } from 'node:module';
import { operation, type ServerOperation } from '../protocol/operations.ts';
import { runOnServer } from './remote.ts';
import { readCommandLine, runMain } from './run.ts';

runMain(async () => {
  const command = readCommandLine();
  if (typeof command === 'string' || command.help || operation(command.op).server === 'none') {
    createRequire(import.meta.url)('./local.cjs');
  } else await runOnServer({ ...command, op: command.op as ServerOperation });
});
