import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { processTree, signal } from '../../bench/harness/processes.js';
import { createRandom } from '../../bench/loads/random.js';
import { seeded } from '../support/arbitraries.js';
import { build, PASS, Staffed } from '../support/staffed.js';

const { seed, numRuns } = seeded(1);
const KILLS = 4;
const many = (turn) => Array(20).fill(turn);

test.each(Array.from({ length: numRuns }, (_, run) => seed + run))(
  'a task lands with its work although the server, members, git and gates are killed at random (seed %i)',
  { timeout: 90_000 },
  async (seed) => {
    const random = createRandom(seed);
    const reviewers = Array.from({ length: KILLS + 1 }, (_, round) => [`review-001.${round + 1}`, many(PASS)]);
    const box = await new Staffed({
      turns: { 'task-001': many(build('a.txt')), ...Object.fromEntries(reviewers) },
      config: { verify: 'sleep 0.2; grep good a.txt', nudgeSeconds: 1, gateFailures: 9, reviewRounds: 9 },
    }).start();
    // What the person is told to do after each kind of death.
    const recover = async () => {
      await box.run(['resume']);
      const card = await box.json('card', '1');
      if (card.status === 'blocked') await box.run(['retry', '1']);
      return card;
    };
    for (let kill = 0; kill < KILLS; kill++) {
      await sleep(random.between(0, 500));
      const [server, ...others] = processTree([box.lock.pid]);
      if (random.chance(0.4) || others.length === 0) signal(server, 'SIGKILL');
      else signal(random.pick(others), 'SIGKILL');
      await recover();
    }
    await expect.poll(recover, { interval: 200, timeout: 60_000 }).toMatchObject({ waitsFor: 'merge' });
    await box.crew('close', '1', '--yes');
    expect(box.git('show', 'main:a.txt')).toBe('good');
    await box.hasMembers();
  },
);
