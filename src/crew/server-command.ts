// Commands that the crew's server handles. The caller's process sends the arguments, and formats the result.

import { existsSync } from 'node:fs';
import { clearProgress } from '../base/progress.ts';
import { print, warn } from '../base/stdio.ts';
import { asCaller, ask, isInSandbox } from '../project/ask-server.ts';
import { findProject, type Project } from '../project/project.ts';
import type { ArgsOf, Command, Declaration, Origin, Outcome, Params } from '../protocol/command.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Call, CrewParts } from './call.ts';

interface ServerSpec<P extends Params, Result, Parts> extends Declaration<P> {
  /** `start` starts the server if need be; `stored` only where there has been one; `running` never. */
  server: Startup | ((args: ArgsOf<P>) => Startup);
  run(args: ArgsOf<P>, call: Call<Parts>): Result | Promise<Result>;
  /** The result when no server runs. Without one, that is an error. */
  withoutServer?(args: ArgsOf<P>, project: Project): NoInfer<Result> | undefined;
  format?(result: Result, args: ArgsOf<P>): Outcome<NoInfer<Result>>;
  /** For a command that also has work to do in the caller's process. `send` asks the server. */
  inCaller?(
    args: ArgsOf<P>,
    send: (changed?: ArgsOf<P>) => Promise<Outcome<Result>>,
  ): Promise<Outcome<NoInfer<Result>>>;
}

type Startup = 'start' | 'stored' | 'running';

export type ServerCommand<P extends Params = Params, Result = unknown, Parts = CrewParts> = Command<P, Result> &
  ServerSpec<P, Result, Parts>;

export function serverCommand<const P extends Params, Result, Parts = CrewParts>(
  spec: ServerSpec<P, Result, Parts>,
): ServerCommand<P, Result, Parts> {
  return {
    doing: ({ name, run }: Record<string, unknown>) => `Waiting for ${name ?? run ?? "the crew's server"}`,
    ...spec,
    async perform(args, origin) {
      const project = (process.env.CREW_SANDBOX || process.env.CREW_DOOR) && findProject(process.cwd(), process.env);
      // From a sandbox, the server does the whole command, as it does for a tool.
      const question = { op: origin.name, args };
      const whole =
        project && spec.isTool && isInSandbox(project) && (await ask<Outcome<Result>>(project, question, spec));
      if (whole) return whole.result;
      const send = (changed = args) => askServer(spec, changed, origin);
      return spec.inCaller ? spec.inCaller(args, send) : send();
    },
  };
}

async function askServer<P extends Params, Result, Parts>(
  spec: ServerSpec<P, Result, Parts>,
  args: ArgsOf<P>,
  { name, tool }: Origin,
): Promise<Outcome<Result>> {
  const cwd = process.cwd();
  const project = findProject(cwd, process.env);
  const startup = typeof spec.server === 'string' ? spec.server : spec.server(args);
  const answer = await ask<Result>(project, asCaller({ op: name, args, cwd, isTool: Boolean(tool) }), {
    mayStart: startup === 'start' || (startup === 'stored' && existsSync(project.stateDir)),
    isRepeatable: spec.isRepeatable,
    signal: tool?.signal,
    onFrame(frame) {
      if ('output' in frame) print(frame.output);
      if (!('remark' in frame) || tool || !process.stderr.isTTY) return;
      clearProgress();
      warn(frame.remark);
    },
  });
  const value = answer ? answer.result : spec.withoutServer?.(args, project);
  if (value === undefined) throw noServer(project, args);
  return { value, ...spec.format?.(value, args) };
}

export function noServer({ root }: Project, { name, target, run }: Record<string, unknown>): CrewError {
  const named = name ?? target ?? run;
  const cause = named === undefined ? 'No crew' : `No ${run ? 'pipeline' : 'member'} is named "${named}": no crew`;
  return new CrewError(`${cause} is running in ${root}. Start one with crew summon, crew resume or crew dashboard.`);
}
