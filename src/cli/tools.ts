import type { Param } from '../protocol/declare.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import { isLocal, isTaskOperation, OPERATION_NAMES, type OperationName, operation } from '../protocol/operations.ts';
import type { Outcome } from '../protocol/outcome.ts';
import { checkRequired } from '../protocol/parse-command.ts';
import { performLocally } from './local/handlers.ts';
import { performOnServer } from './remote.ts';
import { performTask } from './tasks/perform.ts';

/** Clients give up on a tool call after a minute. */
const MAX_WAIT_SECONDS = 50;

export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties: Record<string, object>; required: string[]; additionalProperties: false };
  run(args: Record<string, unknown>, signal?: AbortSignal): Promise<{ text: string; isError: boolean }>;
}

/** The members' tools, from the same declarations as the commands. */
export const TOOLS: Tool[] = OPERATION_NAMES.filter((op) => operation(op).isTool).map((op) => {
  const params = Object.entries(operation(op).params).filter(([, { notForTools }]) => !notForTools);
  return {
    name: op.replace(' ', '_'),
    description: `${operation(op).summary}.`,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(params.map(([name, param]) => [name, schemaOf(param)])),
      required: params.filter(([, { required }]) => required).map(([name]) => name),
      additionalProperties: false,
    },
    async run(args, signal) {
      try {
        const stray = Object.keys(args).find((name) => !params.some(([known]) => known === name));
        if (stray) throw new CrewError(`This tool has no argument "${stray}".`);
        return await run(op, { ...args }, signal);
      } catch (error) {
        return { text: messageOf(error), isError: true };
      }
    },
  };
});

async function run(op: OperationName, args: Record<string, unknown>, signal?: AbortSignal) {
  checkRequired({ op, args });
  if (op === 'wait' || args.wait || args.timeout)
    args.timeout = Math.min(Number(args.timeout ?? MAX_WAIT_SECONDS), MAX_WAIT_SECONDS);
  const { out = '', note = '', exitCode } = await perform(op, args, signal);
  return { text: `${out}${note}`.trimEnd() || 'Done.', isError: Boolean(exitCode) };
}

function perform(op: OperationName, args: Record<string, unknown>, signal?: AbortSignal): Promise<Outcome> {
  if (isTaskOperation(op)) return performTask(op as never, args);
  return isLocal(op) ? performLocally(op as never, args) : performOnServer(op, args, { signal });
}

function schemaOf({ type, help, choices }: Param): object {
  const shape =
    type === 'list' ? { type: 'array', items: { type: 'string' } } : { type, ...(choices && { enum: choices }) };
  return { ...shape, description: help };
}
