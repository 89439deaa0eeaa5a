import { describe, expect, test } from 'vitest';
import { CLIENTS } from './setups/index.js';
import { summon } from './support/client-sandbox.js';
import { kilobytes, lines, NODE_WRITES } from './support/samples.js';

const COUNT = Number(process.env.MESSAGES ?? 10);
const AWKWARD = ['! : > made $', '/clear @note.txt', '# 1 y yes \\', '@note.txt ?', '& --help /'];
const BY_FILE = kilobytes(50);
const KINDS = [
  () => 'Short.',
  () => lines(6, (number) => `line ${number}`),
  () => kilobytes(30),
  () => BY_FILE,
  (round) => AWKWARD[round % AWKWARD.length],
];
const TEXTS = Array.from({ length: COUNT }, (_, n) => KINDS[n % KINDS.length](Math.floor(n / KINDS.length)));
const MOMENTS = [whileStarting, whileIdle, whileWorking, whileAsking, whileTyping];

describe.each(CLIENTS)('$title', (client) => {
  test(`gets each of ${COUNT} messages whole and once, whatever it is doing`, {
    timeout: 240_000 + COUNT * 6000,
  }, async () => {
    const ada = await summon(client);
    ada.sandbox.write('note.txt', 'A note.\n');
    const sent = [];
    for (const [index, moment] of MOMENTS.entries()) {
      const texts = TEXTS.slice(sent.length, Math.ceil(((index + 1) * COUNT) / MOMENTS.length));
      const send = async (afterEach) => {
        for (const text of texts) {
          sent.push(await ada.sandbox.send('ada', '--', text));
          await afterEach?.();
        }
      };
      await moment(ada, send, client);
      await ada.got(...sent);
    }

    expect(sent).toHaveLength(COUNT);
    const { seen } = ada.model;
    for (const [index, { id }] of sent.entries()) {
      const arrived = ada.textOf({ id });
      const text = TEXTS[index];
      expect(arrived.isFile).toBe(text === BY_FILE || Boolean(client.takesByFile?.test(text)));
      expect(arrived.text.slice(0, text.length)).toBe(text);
    }
    expect(seen.match(/(?<=\[crew )\w+(?= from person)/g)).toEqual(sent.map(({ id }) => id));
    expect(ada.has('made')).toBe(false);
  });
});

function whileStarting(_, send) {
  return send();
}

function whileIdle(ada, send) {
  return send(() => ada.is());
}

async function whileWorking(ada, send, { tools }) {
  const finish = ada.model.willWait();
  await ada.submits('Take your time');
  await expect.poll(() => ada.model.heard).toContain('Take your time');
  await send();
  finish(tools.read(`${ada.sandbox.repo}/note.txt`));
}

async function whileAsking(ada, send, { tools, texts }) {
  ada.model.willCall(tools.ask(NODE_WRITES.replace('made', 'approved')));
  await ada.submits('Ask me first');
  await ada.shows(texts.permission);
  await send();
  await ada.staysBusy();
  expect(await ada.screen()).toContain(texts.permission);
  expect(ada.has('approved')).toBe(false);
  await ada.approve(texts.permission);
  await expect.poll(() => ada.has('approved')).toBe(true);
}

async function whileTyping(ada, send, { takesMailByPlugin, submitKey = 'Enter' }) {
  let draft = 'my draft';
  await ada.keys(draft);
  await send(() => {
    draft += ' grows';
    return ada.keys(' grows');
  });
  await (takesMailByPlugin ? ada.is() : ada.staysBusy());
  expect(ada.model.seen).not.toContain('my draft');
  await ada.keys(submitKey);
  await expect.poll(() => ada.model.heard.split('\n')).toContain(draft);
}
