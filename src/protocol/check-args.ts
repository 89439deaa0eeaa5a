import * as z from 'zod/mini';
import type { ArgsOf, Param, Params } from './command.ts';
import { CrewError } from './errors.ts';

/** Checks arguments that came as JSON, from a tool or over the socket. `onUnknown` words the refusal of an extra one. */
export function checkArgs<P extends Params>(
  name: string,
  params: P,
  args: unknown,
  onUnknown: (key: string) => Error,
): ArgsOf<P> {
  const { data, error } = schemaOf(params).safeParse(args);
  if (!error) return data as ArgsOf<P>;
  const extra = error.issues.find((issue) => issue.code === 'unrecognized_keys' && issue.path.length === 0);
  if (extra?.code === 'unrecognized_keys') throw onUnknown(extra.keys[0]!);
  const wrong = error.issues.map(({ path, code }) => path.join('.') || code);
  throw new CrewError(`The arguments of ${name} are wrong: ${wrong.join(', ')}.`);
}

/** A command's parameters as a JSON Schema, with their help texts. */
export function jsonSchemaOf(params: Params): object {
  const describe = ({ type, help, choices, fields }: Param) => ({
    ...(type === 'list' || fields
      ? { type: 'array', items: fields ? jsonSchemaOf(fields) : { type: 'string' } }
      : { type, ...(choices && { enum: choices }) }),
    description: help,
  });
  const entries = Object.entries(params);
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, param]) => [name, describe(param)])),
    required: entries.filter(([, { required }]) => required).map(([name]) => name),
    additionalProperties: false,
  };
}

const schemas = new WeakMap<Params, z.ZodMiniType>();

function schemaOf(params: Params): z.ZodMiniType {
  const shape = () => Object.fromEntries(Object.entries(params).map(([name, param]) => [name, paramSchema(param)]));
  if (!schemas.has(params)) schemas.set(params, z.strictObject(shape()));
  return schemas.get(params)!;
}

function paramSchema({ type, choices, required, fields }: Param): z.ZodMiniType {
  const types = {
    string: z.string(),
    number: z.number().check(z.gte(0)),
    boolean: z.boolean(),
    list: z.array(z.string()),
    records: z.array(fields ? schemaOf(fields) : z.never()),
  };
  const schema = choices ? z.enum(choices) : types[type];
  return required ? schema : z.optional(schema);
}
