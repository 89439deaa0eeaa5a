import { SERVER_COMMANDS } from '../catalog/server.ts';
import { type Call, NeedsApproval, requirePerson } from '../crew/call.ts';
import type { Request } from '../crew/requests.ts';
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
    const run = () => command.run(args, call);
    return await (command.isRepeatable ? run() : call.app.calls.track(run));
  } catch (cause) {
    if (!(cause instanceof NeedsApproval)) throw cause;
    if (command.personOnly && !command.topic) throw new CrewError(`Only the person may run ${name}.`, 'failed');
    call.app.requests.add({
      actor: call.actor,
      what: cause.message,
      details: JSON.stringify(args),
      action: { command: name, args, env: call.env, cwd: call.cwd, member: call.member?.name },
    });
    const what = oneLine(cause.message);
    throw new CrewError(`Only the person may ${what}. It is now a request in their Needs you.`, 'failed');
  }
}

/** Does what the person has approved. Its caller has gone by now. */
export function carryOut(app: App, { actor, action }: Request): unknown {
  if ('note' in action) return app.members.find(actor.name)?.notes.set(...action.note);
  const { command, args, env, cwd } = action;
  const member = action.member === undefined ? undefined : app.members.get(action.member);
  const { signal } = new AbortController();
  return dispatch(command, args, {
    app,
    actor,
    member,
    env,
    cwd,
    signal,
    isApproved: true,
    send: () => false,
    letGo() {},
  });
}

export async function serverCommandNamed(name: string): Promise<ServerCommand<Params, unknown, App> | undefined> {
  if (!Object.hasOwn(SERVER_COMMANDS, name)) return undefined;
  return (await SERVER_COMMANDS[name as keyof typeof SERVER_COMMANDS]()).default as never;
}

function unknown(words: string): CrewError {
  const cause = `This crew's server does not know "${oneLine(words, 40)}", so it may be older than this command.`;
  return new CrewError(`${cause} ${HOW_TO_UPGRADE}`, 'other version');
}
