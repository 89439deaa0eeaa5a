// Makes a member's tool from a command's declaration. The caller says where the command runs.
import { Unanswered } from '../../project/ask-server.ts';
import { checkArgs, jsonSchemaOf } from '../../protocol/check-args.ts';
import type { ArgsOf, Declaration, Params, Tool, Words } from '../../protocol/command.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { checkRequired } from '../../protocol/parse-command.ts';
import type { Attempt } from '../../protocol/wire.ts';

/** Clients give up on a tool call after a minute. */
const MAX_WAIT_SECONDS = 50;

type ToolCall = { signal?: AbortSignal; attempt?: Attempt };
export type Perform = (args: ArgsOf<Params>, call: ToolCall) => Promise<Words>;

export function toolOf(name: string, command: Declaration, perform: Perform): Tool {
  const params = Object.fromEntries(Object.entries(command.params).filter(([, { notForTools }]) => !notForTools));
  const checkAndPerform = (given: Record<string, unknown>, call: ToolCall) => {
    checkRequired(name, params, given);
    const args = checkArgs(name, params, given, (key) => new CrewError(`This tool has no argument "${key}".`));
    if (call.attempt?.isRepeat && !command.isRepeatable) throw new Unanswered();
    if (name === 'wait' || args.wait || args.timeout)
      args.timeout = Math.min(Number(args.timeout ?? MAX_WAIT_SECONDS), MAX_WAIT_SECONDS);
    return perform(args, call);
  };
  return {
    name: name.replace(' ', '_'),
    description: `${command.summary}.`,
    inputSchema: jsonSchemaOf(params),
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
