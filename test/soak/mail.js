import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../bench/harness/until.js';

const PAUSE_MS = 700;
const WORDS = ['merge', 'ünïcödé', '日本語', '"quoted"', '$HOME', 'two\nlines', '🙂'];

/** Sends messages to one member or several, and then checks that each has got exactly its own, whole and in order. */
export async function sendMail({ crew, names, random, box, isOver }) {
  const sent = new Map(names.map((name) => [name, []]));
  let count = 0;
  do {
    const words = Array.from({ length: random.chance(0.05) ? 2000 : 8 }, () => random.pick(WORDS));
    const text = `${count} ${words.join(' ')} end`;
    const targets = new Set(Array.from({ length: random.chance(0.1) ? 8 : 1 }, () => random.pick(names)));
    const { deliveries } = JSON.parse(await crew.run('message', [...targets].join(','), text, '--json'));
    for (const { id, to } of deliveries) sent.get(to).push(`[crew ${id} from person] ${text} `);
    count += deliveries.length;
    await sleep(PAUSE_MS);
  } while (!isOver());

  await until('the last messages', async () =>
    JSON.parse(await crew.run('inbox', '--json', '--count', '500')).every(({ status }) => !/queued|ing$/.test(status)),
  );
  for (const [name, expected] of sent) {
    const received = () => promptsIn(box.path(`agents/${name}.log`));
    await until(`${name} to log its messages`, () => received().length >= expected.length);
    assert.deepEqual(received(), expected);
  }
  return `${count} messages arrived whole, once and in order`;
}

function promptsIn(log) {
  const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) =>
    JSON.parse(line)
      .replace(/^\x1b\[200~|\x1b\[201~\r$/g, '')
      .replaceAll('\r', '\n'),
  );
}
