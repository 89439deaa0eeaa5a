// The configuration's JSON Schema. It lets an editor mark a misspelt key, which crew itself ignores.
import { toJSONSchema } from 'zod/mini';
import { CONFIG_SCHEMA } from './schema.ts';

export const configSchema: Record<string, unknown> = toJSONSchema(CONFIG_SCHEMA, {
  target: 'draft-7',
  io: 'input',
  override({ jsonSchema }) {
    if (jsonSchema.properties)
      Object.assign(jsonSchema, { additionalProperties: false, patternProperties: { '^\\$': {} } });
  },
});
