// Help, and the commands that need only files.
import { version } from '../../../package.json';
import { commandHelp, generalHelp } from '../help.ts';
import { completeArgs, present, print, readCommandLine, runMain } from '../run.ts';
import { performLocally } from './handlers.ts';

runMain(async () => {
  const command = readCommandLine();
  if (command === 'version') print(`${version}\n`);
  else if (command === 'help') print(generalHelp());
  else if (command.help) print(commandHelp(command.op));
  else present(await performLocally(command.op as never, await completeArgs(command)), command.json);
});
