// How the server runs a member's tools: its own commands in place, and all others as jobs.
import type { CommandJobs } from '../catalog/job.ts';
import { identify } from '../crew/actors.ts';
import { type Call, callerOf } from '../crew/call.ts';
import { environmentOutside } from '../crew/sandbox/plan.ts';
import { type Perform, toolsOf } from '../crew/tools/tool.ts';
import { checkArgs } from '../protocol/check-args.ts';
import { type Declaration, flagOf, type Tool } from '../protocol/command.ts';
import { CrewError } from '../protocol/errors.ts';
import type { App } from './app.ts';
import { dispatch, serverCommandNamed } from './dispatch.ts';

/** From `scripts/tools.js`, as JSON. The server cannot load the local commands, whose code blocks. */
declare const TOOL_DECLARATIONS: string;

let declarations: [name: string, declaration: Declaration][] | undefined;

/** The tools of the job that the member has now. */
export function memberTools(app: App, token: string): Tool[] {
  declarations ??= JSON.parse(TOOL_DECLARATIONS);
  const entry = app.members.roster.entries.find((each) => each.token === token);
  // The calls of a member that has been released are refused when they run.
  return toolsOf(declarations!, entry, (name) => performer(app, token, name));
}

function performer(app: App, token: string, name: string): Perform {
  return async (args, { signal = new AbortController().signal, attempt }) => {
    const member = app.members.withToken(token);
    if (!member) throw new CrewError('This member has been stopped or released.', 'failed');
    const [{ env }, { cwd }] = [member, member.entry];
    const actor = identify(env, member);
    const call: Call<App> = { app, actor, member, env, cwd, attempt, signal, send: () => true, letGo() {} };
    const command = await serverCommandNamed(name);
    if (!command) {
      const options = { env: environmentOutside(member), cwd, caller: callerOf(call), signal, outlivesServer: true };
      return app.calls.track(() => app.jobs.of<CommandJobs>()('command', { name, args }, options));
    }
    const send = async () => {
      const value = await dispatch(name, args, call);
      return { value, ...command.format?.(value, args) };
    };
    return command.inCaller ? command.inCaller(args, send) : send();
  };
}

/** Runs a command as a tool would be run, but returns its whole result. Undefined for a command that is no tool. */
export function runForMember(
  app: App,
  token: string,
  name: string,
  args: Record<string, unknown>,
  call: Parameters<Perform>[1],
) {
  declarations ??= JSON.parse(TOOL_DECLARATIONS);
  const { params } = declarations!.find(([known]) => known === name)?.[1] ?? {};
  if (!params) return undefined;
  const barred = Object.keys(args).find((key) => params[key]?.notForTools && args[key] !== undefined);
  if (barred) throw new CrewError(`--${flagOf(barred)} cannot be used from a sandbox.`, 'failed');
  const checked = checkArgs(name, params, args, (key) => new CrewError(`crew ${name} has no argument "${key}".`));
  return performer(app, token, name)(checked, call);
}
