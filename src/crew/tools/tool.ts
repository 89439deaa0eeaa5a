// Makes a member's tool from a command's declaration. The caller says where the command runs.
import { Unanswered } from '../../project/ask-server.ts';
import { checkArgs, jsonSchemaOf } from '../../protocol/check-args.ts';
import type { ArgsOf, Declaration, Params, Tool, Words } from '../../protocol/command.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { checkRequired } from '../../protocol/parse-command.ts';
import type { Attempt } from '../../protocol/wire.ts';
import { argumentsFor, type Job, toolsOfJob, toolsOfLaterJobs } from './job-tools.ts';

/** Clients give up on a tool call after a minute. */
const MAX_WAIT_SECONDS = 50;

type ToolCall = { signal?: AbortSignal; attempt?: Attempt };
export type Perform = (args: ArgsOf<Params>, call: ToolCall) => Promise<Words>;

/** The tools of a job. Without a job, all of them. */
export function toolsOf<C extends Declaration>(
  commands: [name: string, command: C][],
  job: Job | undefined,
  performer: (name: string, command: C) => Perform,
): Tool[] {
  const all = commands.map(([name]) => toolNameOf(name));
  const [present, later] = job ? [toolsOfJob(job, all), toolsOfLaterJobs(job, all)] : [all, []];
  return commands.flatMap(([name, command]) => {
    if (present.includes(toolNameOf(name))) return toolOf(name, command, job, performer(name, command));
    const refuse = () => Promise.reject(new CrewError(lacksTool(toolNameOf(name), present), 'failed'));
    return later.includes(toolNameOf(name)) ? toolOf(name, command, job, refuse) : [];
  });
}

export const lacksTool = (name: string, own: string[]): string =>
  `You have no tool named "${name}". Yours are: ${own.join(', ')}.`;

const toolNameOf = (command: string) => command.replace(' ', '_');

function toolOf(name: string, command: Declaration, job: Job | undefined, perform: Perform): Tool {
  const params = Object.fromEntries(Object.entries(command.params).filter(([, { notForTools }]) => !notForTools));
  const needed = job && argumentsFor(job, toolNameOf(name));
  const declared = Object.fromEntries(Object.entries(params).filter(([key]) => needed?.includes(key) ?? true));
  const checkAndPerform = (given: Record<string, unknown>, call: ToolCall) => {
    checkRequired(name, params, given);
    const args = checkArgs(name, params, given, (key) => new CrewError(`This tool has no argument "${key}".`));
    if (call.attempt?.isRepeat && !command.isRepeatable) throw new Unanswered();
    if (name === 'wait' || args.wait || args.timeout)
      args.timeout = Math.min(Number(args.timeout ?? MAX_WAIT_SECONDS), MAX_WAIT_SECONDS);
    return perform(args, call);
  };
  return {
    name: toolNameOf(name),
    description: `${command.summary}.`,
    inputSchema: jsonSchemaOf(declared),
    async run(args, signal, attempt) {
      try {
        const { out = '', note = '', exitCode } = await checkAndPerform(args, { signal, attempt });
        return { text: `${out}${note}`.trimEnd() || 'Done.', isError: Boolean(exitCode) };
      } catch (error) {
        return { text: messageOf(error), isError: true };
      }
    },
  };
}
