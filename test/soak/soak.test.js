import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';

test('a short soak passes', async () => {
  const script = fileURLToPath(new URL('run.js', import.meta.url));
  const { stdout } = await execaNode(script, ['--seconds', '2', '--members', '3'], { nodeOptions: [] });
  expect(stdout.match(/^ok/gm)).toHaveLength(6);
});
