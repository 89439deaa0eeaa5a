// Help, and the commands that need only files.

import { version } from '../../../package.json';
import type { Args } from '../../protocol/operations.ts';
import { allCommands, commandHelp, familyHelp, generalHelp } from '../help.ts';
import { completeArgs, present, print, readCommandLine, runMain } from '../run.ts';
import { attachElsewhere } from './attach.ts';
import { complete } from './candidates.ts';
import { COMPLETION_SCRIPTS } from './completion.ts';
import { performLocally } from './handlers.ts';

runMain(async () => {
  const command = readCommandLine();
  if (command === 'version') print(`${version}\n`);
  else if (command === 'help') print(generalHelp());
  else if (command.family) print(familyHelp(command.family));
  else if (command.help) print(commandHelp(command.op));
  else if (command.op === 'commands') print(allCommands());
  else if (command.op === 'complete') print(complete((command.args as Args<'complete'>).word ?? []));
  else if (command.op === 'completion')
    print(COMPLETION_SCRIPTS[((await completeArgs(command)) as Args<'completion'>).shell]);
  else if (command.op === 'attach') present(await attachElsewhere(command.args as never), false);
  else present(await performLocally(command.op as never, await completeArgs(command)), command.json);
});
