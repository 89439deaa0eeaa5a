import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CREW, Sandbox } from '../../support/sandbox.js';

test('the NATS client is in no bundle but its own', () => {
  const dist = dirname(CREW);
  const hasClient = (name) => /js$/.test(name) && readFileSync(join(dist, name), 'utf8').includes('$JS.API');
  expect(readdirSync(dist).filter(hasClient)).toEqual(['stations.cjs']);
});

test('attach hands ssh the typed host and only names, and that command opens the pane from any folder', async () => {
  const box = new Sandbox();
  await box.agent('flint');
  const ssh = `#!/bin/sh\necho "$@" > ${box.base}/ssh.log; shift 4; cd ${box.home}; exec node ${box.script} "$@"\n`;
  box.write('../bin/ssh', ssh, { mode: 0o755 });
  await box.open(['attach', 'buildbox:atlas:flint']).shows('ready');
  expect(box.read('../ssh.log')).toBe('-t -- buildbox crew attach atlas:flint\n');
  for (const address of ['-oProxyCommand=x:atlas:flint', 'buildbox:atlas:$(id)'])
    expect((await box.run(['attach', '--', address])).stderr).toMatch(/cannot name a station|is not an address/);
});
