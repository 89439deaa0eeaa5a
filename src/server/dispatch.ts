import * as z from 'zod/mini';
import type { Param } from '../protocol/declare.ts';
import { CrewError } from '../protocol/errors.ts';
import { operation, type ServerOperation } from '../protocol/operations.ts';
import { oneLine } from '../protocol/text.ts';
import { HOW_TO_UPGRADE } from '../protocol/wire.ts';
import { type Call, type Handler, type Handlers, NeedsApproval, requirePerson } from './call.ts';
import { externalHandlers } from './handlers/externals.ts';
import { mailHandlers } from './handlers/mail.ts';
import { memberHandlers } from './handlers/members.ts';
import { paneHandlers } from './handlers/panes.ts';
import { reportHandlers } from './handlers/reports.ts';
import { runHandlers } from './handlers/runs.ts';
import { stationHandlers } from './handlers/stations.ts';
import { summonHandlers } from './handlers/summon.ts';
import { taskHandlers } from './handlers/tasks.ts';
import { viewHandlers } from './handlers/views.ts';

const HANDLERS: Handlers = {
  ...summonHandlers,
  ...taskHandlers,
  ...runHandlers,
  ...externalHandlers,
  ...memberHandlers,
  ...reportHandlers,
  ...paneHandlers,
  ...mailHandlers,
  ...stationHandlers,
  ...viewHandlers,
};
const schemas = new Map<ServerOperation, z.ZodMiniType>();

/** The one way into every operation, from a command, the dashboard or an approved request. */
export async function dispatch(name: string, rawArgs: unknown, caller: Omit<Call, 'run'>): Promise<unknown> {
  if (!Object.hasOwn(HANDLERS, name)) throw unknown(name);
  const op = name as keyof Handlers;
  const { data: args, error } = schemaOf(op).safeParse(rawArgs);
  const extra = error?.issues.find((issue) => issue.code === 'unrecognized_keys');
  if (extra) throw unknown(`${op} --${extra.keys[0]}`);
  if (error)
    throw new CrewError(
      `The arguments of ${op} are wrong: ${error.issues.map(({ path, code }) => path.join('.') || code).join(', ')}.`,
    );
  const call: Call = {
    ...caller,
    run: (next, nextArgs, change) => dispatch(next, nextArgs, { ...caller, ...change }) as never,
  };
  try {
    if (operation(op).personOnly)
      requirePerson(
        call,
        `run ${op} ${Object.values(args as object)
          .flat()
          .join(' ')}`,
      );
    return await (HANDLERS[op] as Handler<ServerOperation>)(args as never, call);
  } catch (cause) {
    if (!(cause instanceof NeedsApproval)) throw cause;
    if (operation(op).hidden) throw new CrewError(`Only the person may run ${op}.`, 'failed');
    // The caller will be gone by then.
    const later = { ...caller, isApproved: true, signal: new AbortController().signal };
    call.app.requests.add({
      actor: call.actor,
      what: cause.message,
      details: JSON.stringify(args),
      run: () => dispatch(op, args, later),
    });
    throw new CrewError(
      `Only the person may ${oneLine(cause.message)}. It is now a request in their Needs you.`,
      'failed',
    );
  }
}

function unknown(words: string): CrewError {
  const cause = `This crew's server does not know "${oneLine(words, 40)}", so it may be older than this command.`;
  return new CrewError(`${cause} ${HOW_TO_UPGRADE}`, 'unreachable');
}

function schemaOf(op: ServerOperation): z.ZodMiniType {
  const params = Object.entries(operation(op).params);
  const schema =
    schemas.get(op) ?? z.strictObject(Object.fromEntries(params.map(([name, param]) => [name, paramSchema(param)])));
  schemas.set(op, schema);
  return schema;
}

function paramSchema({ type, choices, required }: Param): z.ZodMiniType {
  const types = {
    string: z.string(),
    number: z.number().check(z.gte(0)),
    boolean: z.boolean(),
    list: z.array(z.string()),
  };
  const schema = choices ? z.enum(choices) : types[type];
  return required ? schema : z.optional(schema);
}
