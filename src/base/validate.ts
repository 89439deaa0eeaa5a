// Checks of what people write by hand. zod finds the faults, and this file turns them into messages.
import * as z from 'zod/mini';
import { CrewError } from '../protocol/errors.ts';
import { didYouMean } from '../protocol/suggest.ts';
import { oneLine } from '../protocol/text.ts';

const KINDS: Record<string, string> = {
  string: 'text in quotes',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
  array: 'a list',
};

/** For `safeParse`. A message names no value, which may be a secret. */
export const WORDING: z.core.ParseContext<z.core.$ZodIssue> = {
  error(issue) {
    if (issue.input === undefined) return 'is missing';
    if (issue.code === 'invalid_type') return `must be ${KINDS[issue.expected] ?? 'an object in braces'}`;
    if (issue.code === 'invalid_value') return `must be ${issue.values.join(' or ')}`;
    if (issue.code === 'too_big') return `is limited to ${issue.maximum}${issue.origin === 'array' ? ' entries' : ''}`;
    if (issue.code !== 'too_small') return 'is not valid';
    return issue.origin === 'array' ? 'must not be empty' : `must be at least ${issue.minimum}`;
  },
};

/** The value as the schema reads it. Throws with every fault, each after its path. */
export function validate<Value>(schema: z.ZodMiniType<Value>, value: unknown): Value {
  const { data, error } = schema.safeParse(value, WORDING);
  if (!error) return data;
  throw new CrewError(error.issues.map(({ path, message }) => `${path.join('.') || 'it'} ${message}`).join('; '));
}

/** An object with only these keys. The message for another key is `complaint`, that key, and the most similar known key. */
export function onlyKeys<Shape extends z.core.$ZodLooseShape>(shape: Shape, complaint: string) {
  const describe = (key: string) => `${complaint} "${oneLine(key, 40)}".${didYouMean(key, Object.keys(shape))}`;
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 10).map(describe).join(' It ') : undefined,
  });
}

/** Also takes a text, which `expand` turns into the long form. */
export function orText<Schema extends z.ZodMiniType>(schema: Schema, expand: (text: string) => unknown) {
  return z.pipe(
    z.transform((value) => (typeof value === 'string' ? expand(value) : value)),
    schema,
  );
}

export const filledText = z.string().check(z.regex(/\S/, 'must be text that is not blank'));
export const lowerCaseWord = z.string().check(z.trim(), z.toLowerCase());
