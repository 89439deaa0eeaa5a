import { SERVER_COMMANDS } from '../catalog/server.ts';
import { type Call, NeedsApproval, requirePerson } from '../crew/call.ts';
import type { ServerCommand } from '../crew/server-command.ts';
import { checkArgs } from '../protocol/check-args.ts';
import type { Params } from '../protocol/command.ts';
import { CrewError } from '../protocol/errors.ts';
import { oneLine } from '../protocol/text.ts';
import { HOW_TO_UPGRADE } from '../protocol/wire.ts';
import type { App } from './app.ts';

/** Runs a command of the server's, for the socket, the dashboard or an approved request. */
export async function dispatch(name: string, rawArgs: unknown, call: Call<App>): Promise<unknown> {
  const command = await serverCommandNamed(name);
  if (!command) throw unknown(name);
  const args = checkArgs(name, command.params, rawArgs, (key) => unknown(`${name} --${key}`));
  try {
    if (command.personOnly) requirePerson(call, `run ${name} ${Object.values(args).flat().join(' ')}`);
    return await command.run(args, call);
  } catch (cause) {
    if (!(cause instanceof NeedsApproval)) throw cause;
    if (command.personOnly && !command.topic) throw new CrewError(`Only the person may run ${name}.`, 'failed');
    // The caller will be gone by the time that the person answers.
    const later = { ...call, isApproved: true, signal: new AbortController().signal };
    call.app.requests.add({
      actor: call.actor,
      what: cause.message,
      details: JSON.stringify(args),
      run: () => dispatch(name, args, later),
    });
    const what = oneLine(cause.message);
    throw new CrewError(`Only the person may ${what}. It is now a request in their Needs you.`, 'failed');
  }
}

export async function serverCommandNamed(name: string): Promise<ServerCommand<Params, unknown, App> | undefined> {
  if (!Object.hasOwn(SERVER_COMMANDS, name)) return undefined;
  return (await SERVER_COMMANDS[name as keyof typeof SERVER_COMMANDS]()).default as never;
}

function unknown(words: string): CrewError {
  const cause = `This crew's server does not know "${oneLine(words, 40)}", so it may be older than this command.`;
  return new CrewError(`${cause} ${HOW_TO_UPGRADE}`, 'other version');
}
