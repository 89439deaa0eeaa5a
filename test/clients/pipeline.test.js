import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ANSWERED, blocking, documentOf } from '../support/piped.js';
import { claude } from './setups/claude.js';
import { codex } from './setups/codex.js';
import { dialogs, reaches, repository, VERIFY } from './support/task.js';

const PLAN = '- Interface: no\n\n## Goal\n\nmade.txt exists.\n\n## Files\n\n- `made.txt`: the change';
const FOR_DEVELOPER = { outputs: { '01-plan.md#goal': 'developer' } };
const cueOf = (persona, later = '') => new RegExp(`You are the ${persona} in run r1.*${later}`, 's');

test.each([
  { builds: claude, reviews: codex },
  { builds: codex, reviews: claude },
])(
  '$builds.title plans and builds, $reviews.title asks for a revision and reviews, up to a merge card',
  { timeout: 180_000 },
  async ({ builds, reviews }) => {
    const sandbox = repository();
    const dir = join(sandbox.base, 'atlas-001');
    const [maker, judge] = [(await sandbox.install(builds)).model, (await sandbox.install(reviews)).model];
    const hands = ({ tools }, body, record) => tools.crew('hand-in', { document: documentOf(body, record) });
    maker.willPlay(
      cueOf('planner'),
      builds.tools.write(join(sandbox.repo, 'early.txt')),
      hands(builds, PLAN, FOR_DEVELOPER),
    );
    judge.willPlay(cueOf('plan-challenger'), hands(reviews, blocking(2)));
    maker.willPlay(cueOf('planner', 'This is a revision'), hands(builds, PLAN, { ...FOR_DEVELOPER, ...ANSWERED }));
    judge.willPlay(cueOf('plan-challenger', 'The document 01.5-plan-critique.md'), hands(reviews, 'It will do.'));
    maker.willPlay(
      cueOf('developer'),
      builds.tools.write(`${dir}/made.txt`),
      hands(builds, 'Built.', { inputs: ['01-plan.md#goal'] }),
      builds.tools.crew('done', {}),
    );
    maker.willPlay(
      cueOf('qa-tester'),
      builds.tools.write(`${dir}/mended.txt`),
      builds.tools.run(VERIFY),
      hands(builds, 'The check passes.'),
    );
    judge.willPlay(cueOf('reviewer'), hands(reviews, 'Nothing blocks.'));
    maker.willPlay(
      cueOf('coherence-auditor'),
      builds.tools.crew('hand-in', {
        document: '## Judgements\n- CONFIRMED 9/10 `01-plan.md#goal` → `made.txt:1` it is there',
      }),
    );

    await sandbox.crew('do', 'add user authentication', '--client', builds.name, '--review-client', reviews.name);
    const task = { sandbox, status: async () => (await sandbox.json('board'))[0]?.status };
    await reaches('draft', task);
    await sandbox.crew('approve', '001', '--yes');
    await reaches('done', task);

    expect(await sandbox.json('card', '001')).toMatchObject({ waitsFor: 'merge', changed: ['made.txt'] });
    expect(await sandbox.crew('runs', 'r1')).toMatch(/Score: 100%[\s\S]*plan-challenger: APPROVED after 1 revision/);
    expect(judge.seen).toMatch(/1 check passed[\s\S]*\+text/);
    expect([join(sandbox.repo, 'early.txt'), join(dir, 'mended.txt')].filter(existsSync)).toEqual([]);
    expect(await dialogs(sandbox)).toEqual([]);
  },
);
