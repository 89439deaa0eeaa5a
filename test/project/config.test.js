import { expect, test } from 'vitest';
import { checkConfig } from '../../src/project/config/config.ts';
import { configSchema } from '../../src/project/config/json-schema.ts';

test('short forms are spelt out, comments are dropped, and a misspelt key is named', () => {
  const { config, faults, unknownKeys } = checkConfig({
    $schema: './schema.json',
    prepare: 'npm ci',
    landing: ' Pull_Request',
    models: { quick: 'haiku', $comment: 1 },
    checks: [{ paths: 'docs/', command: 'make docs', comand: '' }],
  });
  expect(faults).toEqual([]);
  expect(unknownKeys).toEqual(['checks[0].comand is not a key. Did you mean "command"?']);
  expect(config).toMatchObject({ prepare: ['npm ci'], landing: 'pull-request', checks: [{ paths: ['docs/'] }] });
  expect(config.models).toEqual({ default: 'sonnet', critical: 'opus', quick: 'haiku' });
});

test.each([
  [[], 'it must be an object in braces, not []'],
  [{ reviewRounds: 1.5 }, 'reviewRounds must be integer, not 1.5'],
  [{ reviewRounds: 0 }, 'reviewRounds must be at least 1'],
  [{ parallelGates: 500 }, 'parallelGates is limited to 128'],
  [{ checks: [{ paths: '', command: 'a' }] }, 'checks[0].paths must not be empty'],
  [{ deploy: {} }, 'deploy.command is missing'],
])('%j is a fault, and the defaults stand in', (value, fault) => {
  expect(checkConfig(value)).toEqual({ config: checkConfig({}).config, faults: [fault], unknownKeys: [] });
});

test('the JSON Schema requires no key, and marks those that it does not know', () => {
  expect(configSchema.required).toBeUndefined();
  expect(configSchema.properties.commit).toMatchObject({ additionalProperties: false });
  expect(configSchema.properties.prepare).toMatchObject({ type: ['string', 'array'], default: [] });
});
