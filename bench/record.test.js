// Records what each real client prints, and when, while the mock model streams answers.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { CLIENTS } from '../test/clients/setups/index.js';
import { prepare } from '../test/clients/support/client-sandbox.js';
import { COLUMNS, ROWS } from './harness/size.js';
import { plainLine } from './loads/lines.js';
import { times } from './loads/panes.js';
import { createRandom } from './loads/random.js';

const RECORDER = fileURLToPath(new URL('loads/programs/recorder.js', import.meta.url));
const TURNS = 3;

test.for(CLIENTS)('$title', async (client) => {
  const ada = await prepare({ ...client, streaming: { chunkSize: 24, latency: 15 } });
  const { sandbox, model } = ada;
  const scratch = dirname(sandbox.repo);
  sandbox.env.RECORDING = join(scratch, 'recording');
  sandbox.settings({ clients: { [client.name]: { command: `node '${RECORDER}' ${client.name}` } } });
  await sandbox.open(['dashboard'], { cols: COLUMNS, rows: ROWS }).shows('F1');
  await ada.summon();
  await ada.is();
  // The start-up is left out: a replay cannot read the answers to its queries.
  const start = readFileSync(sandbox.env.RECORDING).length;
  const random = createRandom(1);
  for (let turn = 1; turn <= TURNS; turn++) {
    model.willSay(answer(random));
    await ada.tell(`Explain step ${turn}.`);
    await ada.is();
  }
  const bytes = readFileSync(sandbox.env.RECORDING).subarray(start);
  const text = bytes.toString().replaceAll(scratch, '/home/'.padEnd(scratch.length, 'x'));
  expect(text.length).toBeGreaterThan(10_000);
  writeFileSync(new URL(`loads/recordings/${client.name}.gz`, import.meta.url), gzipSync(text, { level: 9 }));
});

function answer(random) {
  const lines = (count, width, start = '') => times(count, () => start + plainLine(random, width).trim()).join('\n');
  return ['## Findings', lines(1, 500), lines(6, 90, '- '), `\`\`\`ts\n${lines(20, 80)}\n\`\`\``, lines(1, 400)].join(
    '\n\n',
  );
}
