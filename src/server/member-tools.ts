// How the server runs a member's tools: its own commands in place, and all others as jobs.
import type { CommandJobs } from '../catalog/job.ts';
import { identify } from '../crew/actors.ts';
import { type Call, callerOf } from '../crew/call.ts';
import { type Perform, toolsOf } from '../crew/tools/tool.ts';
import type { Declaration, Tool } from '../protocol/command.ts';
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
      const options = { env, cwd, caller: callerOf(call), signal, outlivesServer: true };
      return app.calls.track(() => app.jobs.of<CommandJobs>()('command', { name, args }, options));
    }
    const send = async () => {
      const value = await dispatch(name, args, call);
      return { value, ...command.format?.(value, args) };
    };
    return command.inCaller ? command.inCaller(args, send) : send();
  };
}
