import { expect, test } from 'vitest';
import { ask } from '../../../src/project/ask-server.ts';
import { joinStations, seesMember, startNats } from '../../support/stations.js';

const COUNT = Number(process.env.STATION_MESSAGES ?? 240);
const NAMES = ['a', 'b', 'c'];
const KILLS = COUNT > 1000 ? 20 : 4;
const timeout = 25_000 + COUNT * 50;

test('no message is lost, repeated or overtaken while the server and each station are killed in turn', {
  timeout,
}, async () => {
  const nats = await startNats();
  const boxes = await joinStations(nats, ...NAMES);
  await Promise.all(boxes.map((box) => box.agent('ada')));
  const next = (index) => (index + 1) % NAMES.length;
  await Promise.all(boxes.map((box, index) => seesMember(box, `${NAMES[next(index)]}:atlas:ada`)));
  // With its member stopped, a crew keeps mail as it came. Typing it would make some of it uncertain at a kill.
  const restart = async (box) => {
    await box.killCrew();
    await box.run(['station', 'list']);
  };
  await Promise.all(boxes.map(restart));

  // The request that `crew message` makes, without a process for each.
  const request = async ({ stateDir, repo }, op, args) => (await ask({ stateDir, root: repo }, { op, args })).result;
  const sent = NAMES.map(() => []);
  const sendFrom = async (index, count) => {
    for (let left = count; left > 0; left--) {
      const args = { target: `${NAMES[next(index)]}:atlas:ada`, message: `number ${sent[index].length}` };
      const [{ id, status }] = (await request(boxes[index], 'message', args)).deliveries;
      expect(status).toBe('queued');
      sent[index].push(`${id} ${args.message}`);
    }
  };
  const half = Math.ceil(COUNT / KILLS / NAMES.length / 2);
  for (let turn = 0; turn < KILLS; turn++) {
    const victim = boxes[turn % 4];
    const sending = boxes.map((_, index) => sendFrom(index, half));
    // The others are still sending, and the victim's own mail is still on its way.
    await sending[boxes.indexOf(victim ?? boxes[0])];
    await (victim ? victim.killCrew() : nats.kill());
    await Promise.all(sending);
    await Promise.all(boxes.map((box, index) => box !== victim && sendFrom(index, half)));
    await (victim ? victim.run(['station', 'list']) : nats.start());
    if (victim) await sendFrom(boxes.indexOf(victim), half);
  }

  expect(sent.flat().length).toBeGreaterThanOrEqual(COUNT);
  const mail = async (box, way) =>
    (await request(box, 'inbox', { count: 2 * COUNT })).filter(({ remote }) => remote.way === way);
  for (const [index, box] of boxes.entries()) {
    const unanswered = async () => (await mail(box, 'out')).filter(({ receipt }) => !receipt).length;
    await expect.poll(unanswered, { timeout, interval: 100 }).toBe(0);
    expect((await mail(boxes[next(index)], 'in')).map(({ id, text }) => `${id} ${text}`)).toEqual(sent[index]);
  }
});
