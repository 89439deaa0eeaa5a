import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { proposedWrites } from '../../../src/mission/maps/propose.ts';
import { planBrief } from '../../../src/mission/maps/slice.ts';
import { filesOf, placeFault } from '../../../src/mission/maps/spec.ts';
import { findProject } from '../../../src/project/project.ts';
import { readMap } from '../../../src/tasks/plans/read-map.ts';
import { findTask, openRepository } from '../../../src/tasks/task.ts';
import { PLANS, PlanSandbox, writePlan } from '../../support/maps.js';
import { build, PASS, Staffed } from '../../support/staffed.js';

vi.setConfig({ testTimeout: 60_000 });

const names = (box) => readdirSync(join(box.repo, '.claude/tasks')).filter((name) => name !== 'BOARD.md');
const asking = ({ architecture }) => {
  architecture.parts[0].open = ['How many tries?'];
};

test('maps become drafts in order, and the drafts become merged tasks', async () => {
  const box = new PlanSandbox();
  await box.draft();
  await box.crew('map', 'check', `${PLANS}/plan.json`);
  expect(await box.crew('map', 'tasks', '--dry-run')).toContain('would write Backoff');
  expect(names(box)).toHaveLength(1);
  await Promise.all([box.crew('map', 'tasks'), box.crew('map', 'tasks', `${PLANS}/feature.json`)]);
  expect(names(box)).toEqual(['001-change-a.md', '002-backoff.md', '003-player.md']);

  const player = box.read('.claude/tasks/003-player.md');
  expect(player).toContain('files:\n  - src/player.js\npart: p-player\nmap: retry\nafter:\n  - 002\n---\n# Player\n');
  expect(player).toContain('## Approach\n\n- Modify `play` in src/player.js:3: Try again after a failure.\n');
  expect(player).toContain('## Out of scope\n\n- Choosing the delay\n- Backoff (p-backoff)');
  expect(box.read('.claude/tasks/002-backoff.md')).toContain('## Out of scope\n\n- Drawing anything\n');
  expect(await box.crew('plan', '3')).toContain('→ Backoff (depends: asks when)\n      Once for each failure.');

  for (const id of ['002', '003']) await box.crew('approve', id, '--yes');
  expect(await box.refused(['run', '3', '--no-agent'])).toContain('waits for task 002');
  for (const [id, file] of [
    ['002', 'src/backoff.js'],
    ['003', 'src/player.js'],
  ]) {
    const [{ worktree }] = await box.json('run', id, '--no-agent');
    await box.pass({ id, dir: worktree }, { [file]: `// Task ${id}\n` });
    await box.crew('close', id, '--yes');
    expect(await box.task(id)).toMatchObject({ merged: true });
    expect(box.git('show', `main:${file}`)).toBe(`// Task ${id}`);
  }
  expect(await box.crew('map', 'tasks')).toMatch(/^exists +002 Backoff.*\nexists +003 Player.*\n$/);
});

test('what is unresolved is withheld with what needs it, and drafted once it is settled', async () => {
  const box = new PlanSandbox((maps) => {
    asking(maps);
    Object.assign(maps.feature.parts[0].surface[0], { name: 'pause', verified: true });
    maps.feature.parts[2].status = 'extend';
    maps.feature.parts.push({ ...maps.feature.parts[1], id: 'p-vague', status: 'unknown', surface: [], traces: [] });
  });
  const { exitCode, stdout } = await box.run(['map', 'tasks', '--json']);
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout).map(({ part, unresolved }) => [part, ...unresolved])).toEqual([
    ['p-backoff', 'open question: How many tries?'],
    ['p-net'],
    ['p-player', 'pause is not in src/player.js', 'it needs p-backoff, which is withheld'],
    ['p-vague', 'its status is unknown', 'it names no file to change'],
  ]);
  expect(names(box)).toEqual(['001-network.md']);
  box.plan(({ feature }) => Object.assign(feature.parts[2], { status: 'extend' }));
  await box.crew('map', 'tasks');
  expect(box.read('.claude/tasks/003-player.md')).toContain('after:\n  - 002\n  - 001\n');
});

test('an open question stops the run and shows on the board until it is settled', async () => {
  const box = new PlanSandbox(asking);
  await box.crew('map', 'tasks', '--force');
  expect((await box.task('001')).note).toContain('How many tries?');
  await box.crew('approve', '1', '--yes');
  for (const target of ['1', '--all'])
    expect(await box.refused(['run', target, '--no-agent'])).toContain('open question on p-backoff: How many tries?');
  expect(await box.crew('board')).toContain('How many tries?');
  expect(box.git('branch', '--list', 'crew/*')).toBe('');

  box.write(`${PLANS}/architecture.json`, '{"parts": [');
  expect(await box.refused(['run', '1', '--no-agent'])).toContain('waits for its plan to be mended');
  box.plan();
  expect(await box.task('001')).toMatchObject({ note: '', waitsFor: null });
  await box.crew('run', '1', '--no-agent');
});

test('a part is no term of the approval, and one that no map has holds nothing up', async () => {
  const box = new PlanSandbox();
  const { id } = await box.started({ fields: 'part: p-gone\n' });
  expect(JSON.stringify((await box.json('card', id)).terms)).not.toContain('p-gone');
  expect(await box.run(['plan', id])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('p-gone') });
  expect(await box.refused(['plan', 'p-playr'])).toContain('Did you mean "p-player"?');
});

test('two plans may use the same ids', async () => {
  const box = new PlanSandbox();
  box.plan(({ feature }) => {
    feature.id = 'second #2';
    feature.parts[1].purpose = '## Notes';
  }, `${PLANS}/second`);
  for (const _ of [1, 2]) await box.crew('map', 'tasks');
  expect(names(box)).toHaveLength(4);
  expect(await box.crew('plan', '1')).toContain('Gives the next delay.');
  expect(await box.crew('plan', '3')).toContain('## Notes');
  expect(box.read('.claude/tasks/003-backoff.md')).not.toMatch(/^## Notes/m);
});

test('maps that lack an id or share one are never taken for each other', async () => {
  const box = new PlanSandbox(({ architecture, feature }) => {
    architecture.id = feature.id;
    architecture.parts[1].id = architecture.edges[0].to = 'p-player';
  });
  for (const name of ['b', 'c']) box.plan(({ feature }) => delete feature.id, `${PLANS}/${name}`);
  await box.crew('map', 'tasks', `${PLANS}/c/plan.json`);
  await box.crew('map', 'tasks');
  expect(names(box)).toHaveLength(6);
  const { part } = (await box.json('plan')).find(({ text }) => text === 'Caching proxy');
  expect(part.task).toBeUndefined();
  expect(await box.crew('plan', part.id, '--map', part.map)).toContain('Hides short outages.');

  box.plan(undefined, `${PLANS}/copy`);
  expect(await box.refused(['map', 'tasks'])).toContain('both have the id "retry" and a part "p-player"');
});

test.each([
  ['a line in where', { where: ['a.js:12', 'b.js:3-9'] }, ['a.js', 'b.js']],
  [
    'an add with no file',
    { where: ['a.js', 'a.test.js'], surface: [['add'], ['read', 'a.js']] },
    ['a.test.js'],
    'no file for x',
  ],
  ['no written symbol', { where: ['a.js', 'test/a.js'], surface: [['read', 'a.js']] }, ['test/a.js'], 'only uses'],
  ['nothing but what it reads', { where: ['a.js'], surface: [['read', 'a.js']] }, [], 'only uses'],
  ['another file for its add', { where: ['a.js', 'b.js'], surface: [['add'], ['read', 'a.js']] }, ['b.js']],
  [
    'only a test to add',
    {
      where: ['a.js'],
      surface: [
        ['add', 'test/a.js'],
        ['call', 'a.js'],
      ],
    },
    ['test/a.js'],
  ],
])('the files of a part with %s', (_, { where, surface = [] }, files, fault = undefined) => {
  const part = { id: 'p', status: 'extend', where, surface: surface.map(([use, file]) => ({ name: 'x', use, file })) };
  const read = readMap({ parts: [part] }, 'map.json', 'feature').parts.get('p');
  expect([filesOf(read), placeFault(read)]).toEqual([files, fault && expect.stringContaining(fault)]);
});

test("a draft has its architecture's decisions and the plan's bounds, and a number means a task", async () => {
  const box = new PlanSandbox(({ architecture, feature }) => {
    feature.parts[0].id = feature.edges[0].from = feature.edges[1].from = '1';
    architecture.decisions = [
      { part: 'a-policy', kind: 'decided', decided: 'Five tries.' },
      { kind: 'decided', decided: 'No new packages.' },
    ];
  });
  const manifest = JSON.parse(box.read(`${PLANS}/plan.json`));
  box.write(`${PLANS}/plan.json`, JSON.stringify({ ...manifest, out_of_scope: ['Offline', { what: 'Ads' }] }));
  await box.crew('map', 'tasks');
  expect(box.read('.claude/tasks/001-backoff.md')).toMatch(/- Decided: Five tries\.\n.*- Offline\n- Ads\n/s);
  expect(await box.crew('plan', '1')).toMatch(/^Part p-backoff.*Decided\n {2}Five tries/s);
  expect(await box.crew('map', 'propose')).toContain('- Decision: No new packages.');
});

test('a task that was dropped, or that lacks a newer dependency, is pointed out', async () => {
  const box = new PlanSandbox(({ feature }) => feature.edges.shift());
  await box.crew('map', 'tasks');
  box.plan();
  expect(await box.crew('map', 'tasks')).toContain('it needs p-backoff, but does not wait for it; add 002');
  await box.crew('drop', '2', '--yes');
  rmSync(join(box.repo, '.claude/tasks/001-player.md'));
  expect(await box.refused(['map', 'tasks'])).toMatch(/dropped +002 Backoff.*it needs p-backoff, which is dropped/s);
});

test("a task's slice and proposed writes come from its part, and are empty without one", async () => {
  const box = new PlanSandbox(({ architecture }) => {
    architecture.decisions = [
      { part: 'a-policy', kind: 'decided', decided: 'Five tries.', why: 'Outages are short.' },
      { part: 'a-policy', kind: 'options', options: ['For ever'] },
    ];
  });
  await box.crew('map', 'tasks');
  await box.draft();
  const repository = openRepository(findProject(box.repo, {}));
  const [backoff, other] = ['1', '3'].map((id) => findTask(repository, id));
  expect(planBrief(backoff)).toContain((await box.crew('plan', '1')).trimEnd());
  expect(planBrief(backoff)).toContain('Not its job\n  Drawing anything');
  const own = [
    'Decision: Retry policy: Five tries. — Outages are short.',
    'Constraint: Not the job of Retry policy: Drawing anything',
    'Decision: Back off: Wait twice as long each time — It spares the server',
  ];
  expect(proposedWrites(backoff)).toEqual(own);
  expect([planBrief(other), proposedWrites(other)]).toEqual(['', []]);
  const all = await box.crew('map', 'propose');
  for (const line of [...own, 'Pattern: Ruled out: Reload the page — It loses', 'Pattern: Deferred: Caching proxy'])
    expect(all).toContain(`\n- ${line}`);
  expect(all).not.toMatch(/jitter|sound|For ever/);
});

test("the worker and the reviewer are shown the task's part, and its merge proposes what the plan settled", async () => {
  const box = new Staffed({
    tasks: ['files: [a.txt]\npart: p-backoff'],
    turns: { 'task-001': [build('a.txt')], 'review-001.1': [PASS] },
  });
  box.write('../bin/claude-memory-graph', '#!/bin/sh\n', { mode: 0o755 });
  writePlan(box);
  await box.start();
  await box.reaches('001', { waitsFor: 'merge' });
  for (const name of ['task-001', 'review-001.1'])
    expect(box.prompts(name)[0]).toMatch(/Its part of the plan[\s\S]*Drawing anything[\s\S]*Player/);
  expect(box.prompts('task-001')[0]).toContain('"## Graph writes proposed" in .claude/tasks/001-job.md');
  await box.crew('close', '001', '--yes');
  expect(await box.crew('graph', 'writes')).toContain('Not the job of Retry policy: Drawing anything');
});

test.each([
  [
    'an open architecture part',
    ({ architecture }) => (architecture.parts[0].status = 'open'),
    'Is "Retry policy" agreed?',
  ],
  [
    'a path that no task file can hold',
    ({ feature }) => (feature.parts[1].surface[0].file = `a"b'c #d`),
    'has both kinds',
  ],
])('%s gets no draft', async (_, change, cause) => {
  const { stdout, stderr } = await new PlanSandbox(change).run(['map', 'tasks']);
  expect(stdout + stderr).toContain(cause);
  expect(stdout).not.toContain('written');
});
