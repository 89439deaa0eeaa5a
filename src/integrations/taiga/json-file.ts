import type { ZodMiniType } from 'zod/mini';
import { readText } from '../../base/files.ts';
import { parseLooseJson } from '../../base/json.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';

/** A missing file counts as an empty object. A fault names the key and never the value, which may be a secret. */
export function readJsonFile<Value>(path: string, schema: ZodMiniType<Value>): Value {
  const text = readText(path) ?? '';
  try {
    const { data, error } = schema.safeParse(parseLooseJson(text) ?? {});
    if (!error) return data;
    throw new Error(error.issues.map((issue) => `${issue.path.join('.') || 'it'} ${issue.message}`).join('; '));
  } catch (error) {
    throw new CrewError(`Cannot use ${path}: ${messageOf(error)}.`);
  }
}
