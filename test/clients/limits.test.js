import { expect, test } from 'vitest';
import { claude } from './setups/claude.js';
import { codex } from './setups/codex.js';
import { gemini } from './setups/gemini.js';
import { opencode } from './setups/opencode.js';
import { pi } from './setups/pi.js';
import { prepare } from './support/client-sandbox.js';
import { approvedTask, reaches, VERIFY } from './support/task.js';

const GO_ON = 'Your limit should be over';
const HOUR_SECONDS = 3600;

/** Limits the account for some seconds from its first request after `answered` more. Returns when that ends. */
function limit({ sandbox, client, model }, seconds, answered = 0) {
  Object.assign(sandbox.env, client.subscription?.(model));
  const first = model.requests.length + answered;
  let at;
  model.refusal = () => {
    if (model.requests.length <= first) return undefined;
    at ??= Math.floor(Date.now() / 1000) + seconds;
    return Date.now() < at * 1000 ? client.provider.limit(at) : undefined;
  };
  return () => at * 1000;
}

/** Its states from its first turn on. */
async function statesOf({ sandbox, name }) {
  const events = (await sandbox.crew('events', '-n', '1000')).trim().split('\n');
  const states = events
    .map((line) => JSON.parse(line))
    .flatMap((event) => (event.member === name && event.state) || []);
  return states.slice(states.indexOf('working'));
}

async function stopsAtDialog(ada, state, question) {
  expect((await ada.is(state)).detail).toMatch(question);
  expect(await ada.sandbox.crew('status')).toMatch(question);
  await ada.keys(ada.client.stopsAtQuota);
}

/** No wait cures an account without money, so that must reach the person. */
async function failsUnpaid(ada) {
  ada.model.refusal = ada.client.provider.unpaid;
  await ada.tell('Spend more.');
  if (ada.client.stopsAtQuota) await stopsAtDialog(ada, 'blocked', /spending cap/);
  const detail = expect.stringMatching(/billing|balance|spending cap/);
  expect(await ada.is()).toMatchObject({ outcome: 'failed', detail });
}

test.each([
  { builds: claude, reviews: codex },
  { builds: codex, reviews: claude },
])('$builds.title is limited in the middle of a task, and finishes it after the reset', async ({ builds, reviews }) => {
  const task = await approvedTask({ nudgeSeconds: 1 });
  const { sandbox, id, dir } = task;
  const worker = await sandbox.install(builds, { name: `task-${id}` });
  const reviewer = await sandbox.install(reviews);
  const { tools } = builds;
  worker.model.willCall(tools.write(`${dir}/made.txt`), tools.run(VERIFY), tools.crew('done', {}));
  reviewer.model.willCall(reviews.tools.crew('verdict', { task: id, verdict: 'pass', message: 'It is there.' }));
  const reset = limit(worker, 4, 1);
  await sandbox.crew('run', id, '--client', builds.name, '--review-client', reviews.name);

  const { resetsAt, detail } = await worker.is('limited');
  expect(resetsAt).toBe(reset());
  expect(detail).toBe(`until ${new Date(resetsAt).toTimeString().slice(0, 5)}`);
  await reaches('done', task);

  expect(worker.model.timesSeen(GO_ON)).toBe(1);
  expect(worker.model.seen).not.toContain('still waits');
  expect((await statesOf(worker)).slice(0, 4)).toEqual(['working', 'limited', 'idle', 'working']);
  expect(await sandbox.crew('card', id)).toContain('1 check passed');
});

// Gemini CLI sits out anything under 30 seconds as part of its work, so its reset is too long to wait for here.
test.each([opencode, pi])('$title is limited, holds its mail, and goes on after the reset', async (client) => {
  const ada = await prepare(client);
  const reset = limit(ada, 4);
  await ada.summon('Begin.');
  const { resetsAt } = await ada.is('limited');
  // It is told how many seconds to wait.
  expect(Math.abs(resetsAt - reset())).toBeLessThan(2000);
  const message = await ada.holds('Meanwhile.', 'limited');

  await ada.got(message);
  expect(ada.model.timesSeen(GO_ON)).toBe(client.waitsOutLimits ? 0 : 1);
  expect((await statesOf(ada)).slice(0, 2)).toEqual(['working', 'limited']);
  await failsUnpaid(ada);
});

test.each([claude, codex, gemini])("$title: a long limit ends at the person's prompt", async (client) => {
  const ada = await prepare(client);
  const reset = limit(ada, 2 * HOUR_SECONDS);
  await ada.summon('Begin.');
  if (client.stopsAtQuota) {
    await stopsAtDialog(ada, 'limited', /Usage limit reached for .* Access resets at \d/);
    await expect.poll(async () => (await ada.is('limited')).detail).toMatch(/^until/);
  }
  expect(Math.abs((await ada.is('limited')).resetsAt - reset())).toBeLessThan(30_000);

  ada.model.refusal = undefined;
  ada.model.willSay('[API Error: 429] You have hit your usage limit. Try again in 2 hours.');
  await ada.says('Go on now.');
  expect(await ada.is()).toMatchObject({ state: 'idle', outcome: 'done', resetsAt: null });
  expect(ada.model.timesSeen(GO_ON)).toBe(0);
  await failsUnpaid(ada);
});
