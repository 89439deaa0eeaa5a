import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ANSWERED, documentOf } from '../support/piped.js';
import { claude } from './setups/claude.js';
import { codex } from './setups/codex.js';
import { dialogs, reaches, repository, VERIFY } from './support/task.js';

const PLAN = '## Goal\n\nmade.txt exists.';
const SCOPE = { files: ['made.txt'], interface: 'no' };
const NO_FINDINGS = { findings: [] };
const FOR_DEVELOPER = { outputs: { '01-plan.md#goal': 'developer' } };
const cueOf = (persona, later = '') => new RegExp(`You are the ${persona} in pipeline r1.*${later}`, 's');

test.each([
  { builds: claude, reviews: codex },
  { builds: codex, reviews: claude },
])(
  '$builds.title plans and builds, $reviews.title asks for a revision and reviews, up to a merge card',
  async ({ builds, reviews }) => {
    const sandbox = repository();
    const dir = join(sandbox.base, 'atlas-001');
    const [maker, judge] = [(await sandbox.install(builds)).model, (await sandbox.install(reviews)).model];
    const hands = ({ tools }, body, record, given) =>
      tools.crew('hand-in', { document: documentOf(body, record), ...given });
    maker.willPlay(
      cueOf('planner'),
      builds.tools.write(join(sandbox.repo, 'early.txt')),
      hands(builds, PLAN, FOR_DEVELOPER, SCOPE),
    );
    judge.willPlay(
      cueOf('plan-challenger'),
      hands(
        reviews,
        'It will not do.',
        {},
        { findings: [{ severity: 'blocking', title: 'Too wide', where: 'Goal', vector: 2 }] },
      ),
    );
    maker.willPlay(
      cueOf('planner', 'This is a revision'),
      hands(builds, PLAN, { ...FOR_DEVELOPER, ...ANSWERED }, SCOPE),
    );
    judge.willPlay(
      cueOf('plan-challenger', 'The document 01.5-plan-critique.md'),
      hands(reviews, 'It will do.', {}, NO_FINDINGS),
    );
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
      hands(
        builds,
        'The check passes.',
        {},
        { ...NO_FINDINGS, criteria: [{ criterion: 'made.txt exists', status: 'met' }] },
      ),
    );
    judge.willPlay(
      cueOf('reviewer'),
      hands(reviews, '- BLOCKING: only the arguments count', {}, { ...NO_FINDINGS, verdict: 'approved' }),
    );
    maker.willPlay(
      cueOf('coherence-auditor'),
      builds.tools.crew('hand-in', {
        document: 'Read.',
        judgements: [
          {
            status: 'CONFIRMED',
            confidence: 9,
            requirement: '01-plan.md#goal',
            code: 'made.txt:1',
            evidence: 'it is there',
          },
        ],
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
