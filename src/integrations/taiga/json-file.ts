// Reads and checks a file of Taiga settings.
import type { ZodMiniType } from 'zod/mini';
import { readText } from '../../base/files.ts';
import { parseLooseJson } from '../../base/json.ts';
import { validate } from '../../base/validate.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';

/** A missing file counts as an empty object. A fault names the key and never the value, which may be a secret. */
export function readJsonFile<Value>(path: string, schema: ZodMiniType<Value>): Value {
  const text = readText(path) ?? '';
  try {
    return validate(schema, parseLooseJson(text) ?? {});
  } catch (error) {
    throw new CrewError(`Cannot use ${path}: ${messageOf(error)}.`);
  }
}
