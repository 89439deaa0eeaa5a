import { checkArgs, jsonSchemaOf } from '../protocol/check-args.ts';
import type { Command, Tool } from '../protocol/command.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import { checkRequired } from '../protocol/parse-command.ts';
import { loadCommands } from './dispatch.ts';

/** Clients give up on a tool call after a minute. */
const MAX_WAIT_SECONDS = 50;

/** The members' tools, from the same declarations as the commands. */
export async function loadTools(): Promise<Tool[]> {
  return (await loadCommands()).filter(([, { isTool }]) => isTool).map(([name, command]) => toolOf(name, command));
}

function toolOf(name: string, command: Command): Tool {
  const params = Object.fromEntries(Object.entries(command.params).filter(([, { notForTools }]) => !notForTools));
  const perform = (given: Record<string, unknown>, signal?: AbortSignal) => {
    checkRequired(name, params, given);
    const args = checkArgs(name, params, given, (key) => new CrewError(`This tool has no argument "${key}".`));
    if (name === 'wait' || args.wait || args.timeout)
      args.timeout = Math.min(Number(args.timeout ?? MAX_WAIT_SECONDS), MAX_WAIT_SECONDS);
    return command.perform(args, { name, progress() {}, tool: { signal } });
  };
  return {
    name: name.replace(' ', '_'),
    description: `${command.summary}.`,
    inputSchema: jsonSchemaOf(params),
    async run(args, signal) {
      try {
        const { out = '', note = '', exitCode } = await perform(args, signal);
        return { text: `${out}${note}`.trimEnd() || 'Done.', isError: Boolean(exitCode) };
      } catch (error) {
        return { text: messageOf(error), isError: true };
      }
    },
  };
}
