// Help, and the commands that need only files.

import { version } from '../../../package.json';
import { withBlockingProgress } from '../../base/progress.ts';
import { print } from '../../base/stdio.ts';
import type { Args } from '../../protocol/operations.ts';
import { complete } from '../candidates.ts';
import { COMPLETION_SCRIPTS } from '../completion.ts';
import { allCommands, commandHelp, familyHelp, generalHelp } from '../help.ts';
import { completeArgs, present, readCommandLine, runMain } from '../run.ts';
import { attachElsewhere } from './attach.ts';
import type { ProjectOperation } from './context.ts';
import { performLocally } from './handlers.ts';

const DOING: Partial<Record<ProjectOperation, string>> = {
  do: 'Beginning the run',
  doctor: 'Checking the installation and the clients',
  harness: 'Reading the project',
  'map verify': 'Looking for the symbols',
  graph: 'Reading the memory graph',
  taiga: 'Talking to Taiga',
  prune: 'Looking at the worktrees',
  delete: 'Forgetting the crew',
};

runMain(async () => {
  const command = readCommandLine();
  if (command === 'version') print(`${version}\n`);
  else if (command === 'help') print(generalHelp());
  else if (command.family) print(familyHelp(command.family));
  else if (command.help) print(commandHelp(command.op));
  else if (command.op === 'commands') print(allCommands());
  else if (command.op === 'complete') print(complete((command.args as Args<'complete'>).word ?? []));
  else if (command.op === 'completion') print(COMPLETION_SCRIPTS[(completeArgs(command) as Args<'completion'>).shell]);
  else if (command.op === 'attach') present(await attachElsewhere(command.args as never), false);
  else {
    const op = command.op as ProjectOperation;
    const args = completeArgs(command);
    present(await withBlockingProgress(DOING[op], () => performLocally(op, args)), command.json);
  }
});
