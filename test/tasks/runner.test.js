import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { build, changes, PASS, Staffed, until } from '../support/staffed.js';

vi.setConfig({ testTimeout: 60_000 });
const MERGE = { waitsFor: 'merge' };
const start = (options) => new Staffed(options).start();

describe('the loop', () => {
  test('a failed gate goes back to the worker, and only passing work is reviewed', async () => {
    const box = await start({
      turns: { 'task-001': [build('a.txt', 'bad'), build('a.txt')], 'review-001.1': [`${until('seen')}; ${PASS}`] },
    });
    await box.crew('wait', 'task-001', '--text', 'handed over');
    await expect.poll(() => box.prompts('review-001.1')).toEqual([expect.stringMatching(/Do it\.[\s\S]*\+good/)]);
    await box.crew('wait', 'review-001.1', '--text', 'ready --read-only');
    box.write('../seen', '');
    await box.reaches('001', { ...MERGE, rounds: 1 });
    expect(box.prompts('task-001')).toEqual([
      expect.stringMatching(/only: a\.txt[\s\S]*Do it\.[\s\S]*Keep it small\./),
      expect.stringMatching(/The gate failed[\s\S]*\nbad/),
    ]);
    await box.hasMembers('task-001');
    await box.crew('close', '001', '--yes');
    expect(box.read('a.txt')).toBe('good\n');
    await box.hasMembers();
  });

  test("a reviewer's findings go back to the worker, and a new reviewer judges the mend", async () => {
    const box = await start({
      turns: {
        'task-001': [build('a.txt'), build('a.txt', 'better')],
        'review-001.1': [changes('Too plain')],
        'review-001.2': [PASS],
      },
    });
    await box.reaches('001', { ...MERGE, rounds: 2, verdict: { by: 'review-001.2' } });
    expect(box.prompts('task-001')[1]).toContain('Too plain');
    expect(box.prompts('review-001.2')).toEqual([expect.stringContaining('+better')]);
  });

  test('a reviewer is told why the work went back', async () => {
    const box = await start({
      turns: {
        'task-001': [build('a.txt'), build('a.txt', 'bad'), build('a.txt', 'better'), build('a.txt', 'best')],
        'review-001.1': [changes('Too plain')],
        'review-001.2': [PASS],
        'review-001.3': [PASS],
      },
    });
    await box.reaches('001', { ...MERGE, rounds: 2 });
    await box.crew('reply', '1', 'Use a superlative');
    await box.reaches('001', { ...MERGE, rounds: 3 });
    const told = [1, 2, 3].map((round) =>
      box.prompts(`review-001.${round}`)[0].match(/After round \d|Too plain|Use a superlative|The gate failed/g),
    );
    const first = ['After round 1', 'Too plain'];
    expect(told).toEqual([null, first, [...first, 'After round 2', 'Use a superlative']]);
  });

  test("briefs have only the end of a passed gate's output, and nothing of an unfilled template", async () => {
    const box = new Staffed({
      config: { verify: `node -e "for (let n = 1; n <= 2000; n++) console.log('it passes', n)"` },
      turns: { 'task-001': [build('a.txt')], 'review-001.1': [PASS] },
    });
    const spec = '.claude/tasks/001-job.md';
    box.write(spec, `${box.read(spec)}\n## Why now\n\n## Approach\n\n### First\n\nThink.\n\n## Out of scope\n`);
    box.write('.claude/crew/project.md', readFileSync(new URL('../../src/setup/brief.md', import.meta.url)));
    await box.start();
    await box.reaches('001', MERGE);
    const [worker, reviewer] = ['task-001', 'review-001.1'].map((name) => box.prompts(name)[0]);
    expect(worker).toMatch(/Do it\.\n\n## Approach\n\n### First\n\nThink\.\W*201~/);
    expect(reviewer).toMatch(/Think\.\n\n# The gate passed\n\n\[earlier output is left out\]\nit passes 19\d\d\n/);
    expect((await box.json('card', '1')).gate.output).toMatch(/^\[earlier output is left out\]\nit passes \d+\n/);
  });

  test("a task's tier picks the client's model", async () => {
    const box = await start({ tasks: ['files: [a.txt]\nmodel: critical'] });
    await box.crew('wait', 'task-001', '--text', 'ready');
    expect(await box.crew('screen', 'task-001')).toContain('ready --model large');
  });

  test('a worker can neither pass nor merge its own work', async () => {
    const box = await start({
      turns: { 'task-001': [build('a.txt'), `${PASS}; crew close 001 --yes; echo tried`] },
    });
    await box.reaches('001', { status: 'review' });
    await box.send('task-001', 'Go on');
    await box.crew('wait', 'task-001', '--text', 'tried');
    expect(await box.crew('screen', 'task-001')).toMatch(/Only this round's reviewer[\s\S]*Only the person/);
    expect(await box.json('card', '001')).toMatchObject({ status: 'review', merged: false });
  });
});

describe('limits', () => {
  test('failed gates block the task, until the person lets it go on', async () => {
    const box = await start({
      config: { gateFailures: 2 },
      turns: { 'task-001': [build('a.txt', 'bad'), build('a.txt', 'bad2'), build('a.txt')], 'review-001.1': [PASS] },
    });
    await box.reaches('001', { waitsFor: 'unblocking', note: expect.stringContaining('failed 2 times') });
    expect(box.prompts('task-001')).toHaveLength(2);
    await box.crew('retry', '001');
    await box.reaches('001', MERGE);
  });

  test('the last round of review blocks the task, and dropping it releases its worker', async () => {
    const box = await start({
      config: { reviewRounds: 1 },
      turns: { 'task-001': [build('a.txt')], 'review-001.1': [changes('Too plain')] },
    });
    await box.reaches('001', { waitsFor: 'unblocking', note: 'Too plain' });
    await box.hasMembers('task-001');
    expect(box.prompts('task-001')).toHaveLength(1);
    await box.crew('drop', '001', '--yes');
    await box.hasMembers();
  });

  test('dropping a task withdraws a brief that its worker never got', async () => {
    const box = new Staffed({});
    await box.crew('summon', 'keeper', '--', 'cat');
    await box.crew('mute');
    await box.start();
    await expect.poll(() => box.json('inbox')).toMatchObject([{ to: 'task-001', status: 'queued' }]);
    await box.crew('drop', '001', '--yes');
    await box.hasMembers('keeper');
    expect(await box.json('inbox')).toMatchObject([{ status: 'cancelled' }]);
    expect((await box.json('status')).needs).toEqual([]);
  });

  test('a verify that hangs is ended', async () => {
    const box = await start({
      config: { verify: 'sleep 600', commandTimeoutSeconds: 1, gateFailures: 1 },
      turns: { 'task-001': [build('a.txt')] },
    });
    await box.reaches('001', { waitsFor: 'unblocking', gate: { ok: false } });
  });

  test('an idle worker is reminded twice, and then the person is', async () => {
    const box = await start({ config: { nudgeSeconds: 1 } });
    await box.reaches('001', { waitsFor: 'unblocking', note: 'task-001 stopped without done' });
    const reminder = expect.stringContaining('still waits for done');
    expect(box.prompts('task-001').slice(1)).toEqual([reminder, reminder]);
  });

  test('a review that ended without a verdict goes on after retry, and the worker is left alone', async () => {
    const box = await start({ turns: { 'task-001': [build('a.txt')], 'review-001.1': ['', PASS] } });
    await expect.poll(() => box.prompts('review-001.1')).toHaveLength(1);
    await box.crew('release', 'review-001.1');
    await box.reaches('001', { waitsFor: 'unblocking' });
    await box.crew('retry', '001');
    await box.reaches('001', { ...MERGE, rounds: 1 });
    expect(box.prompts('task-001')).toHaveLength(1);
  });

  test('a released worker is not summoned again until the person retries', async () => {
    const box = await start({ turns: { 'task-001': ['', build('a.txt')], 'review-001.1': [PASS] } });
    await expect.poll(() => box.prompts('task-001')).toHaveLength(1);
    await box.crew('release', 'task-001');
    await box.reaches('001', { waitsFor: 'unblocking', note: 'task-001 was released' });
    await box.crew('retry', '001');
    await box.reaches('001', MERGE);
  });
});

describe('another client', () => {
  test('takes over a task with its files and its open findings, and then its review', async () => {
    const box = await start({
      turns: {
        'task-001': [build('a.txt'), 'echo half >> a.txt; echo stuck', 'crew done'],
        'review-001.1': [changes('Too plain')],
        'review-001.2': ['echo stuck', PASS],
      },
    });
    for (const name of ['task-001', 'review-001.2']) {
      await expect.poll(async () => (await box.run(['screen', name])).stdout).toContain('stuck');
      expect((await box.run(['reassign', '001', 'nobody'])).stderr).toContain('no client "nobody"');
      await box.crew('reassign', '001', 'Other');
    }
    await box.reaches('001', { ...MERGE, rounds: 2, diff: expect.stringContaining('+half') });
    expect(await box.member('task-001')).toMatchObject({ client: 'other' });
    expect(box.prompts('task-001')[2]).toMatch(/Do it\.[\s\S]*Too plain/);
    expect((await box.json('status')).needs).toMatchObject([{ kind: 'task' }]);
  });
});

describe('several tasks', () => {
  const working = (ids, command) =>
    Object.fromEntries(
      ids.flatMap((id) => [
        [`task-${id}`, [command(id)]],
        [`review-${id}.1`, [PASS]],
      ]),
    );

  test('they run side by side up to the limit, and all merge', async () => {
    const ids = ['001', '002', '003'];
    const box = await start({
      config: { parallelTasks: 2 },
      tasks: ids.map((id) => `files: [${id}.txt]`),
      turns: working(ids, (id) => `${until('go')}; ${build(`${id}.txt`, '$CREW_PORT')}`),
    });
    await box.hasMembers('task-001', 'task-002');
    expect(await box.json('card', '003')).toMatchObject({ status: 'approved', note: 'queued' });
    box.write('../go', '');
    for (const id of ids) await box.reaches(id, MERGE);
    await Promise.all(ids.map((id) => box.crew('close', id, '--yes')));
    expect(new Set(ids.map((id) => Number(box.read(`${id}.txt`)))).size).toBe(3);
  });

  test('eight run at once, and all merge', async () => {
    const ids = Array.from({ length: 8 }, (_, index) => `00${index + 1}`);
    const box = await start({
      config: { parallelTasks: 8 },
      tasks: ids.map((id) => `files: [${id}.txt]`),
      turns: working(ids, (id) => `${until('go')}; ${build(`${id}.txt`, id)}`),
    });
    await box.hasMembers(...ids.map((id) => `task-${id}`));
    box.write('../go', '');
    for (const id of ids) await box.reaches(id, MERGE);
    await Promise.all(ids.map((id) => box.crew('close', id, '--yes')));
    expect(ids.map((id) => box.git('show', `main:${id}.txt`))).toEqual(ids);
    await box.hasMembers();
  });

  test('one that shares a file, or comes after another, starts from its merge', async () => {
    const box = await start({
      tasks: ['files: [a.txt]', 'files: [a.txt]', 'files: [b.txt]\nafter: [001]'],
      turns: working(['001', '002', '003'], (id) =>
        id === '003' ? build('b.txt', '$(cat a.txt)') : `echo ${id} >> a.txt && crew done`,
      ),
    });
    await box.reaches('001', MERGE);
    expect((await box.json('card', '002')).note).toContain('has some of its files');
    expect((await box.json('card', '003')).note).toContain('waits for task 001');
    await box.crew('close', '001', '--yes');
    await box.reaches('002', { ...MERGE, diff: expect.stringContaining(' 001\n+002') });
    await box.reaches('003', { ...MERGE, diff: expect.stringContaining('+001') });
  });
});

describe('after the server is killed', () => {
  test('a worker that lost its conversation gets its brief again', async () => {
    const box = await start({
      turns: { 'task-001': ['echo good > a.txt; echo wrote', 'crew done'], 'review-001.1': [PASS] },
    });
    await box.crew('wait', 'task-001', '--text', 'wrote');
    await box.killCrew();
    await box.crew('resume');
    await box.reaches('001', { ...MERGE, changed: ['a.txt'] });
    expect(box.prompts('task-001')[1]).toContain('Do it.');
  });

  test('retry alone brings the worker back', async () => {
    const box = await start({
      config: { gateFailures: 1 },
      turns: { 'task-001': [build('a.txt', 'bad'), build('a.txt')], 'review-001.1': [PASS] },
    });
    await box.reaches('001', { waitsFor: 'unblocking' });
    await box.killCrew();
    await box.crew('retry', '001');
    await box.reaches('001', MERGE);
  });

  test('a gate that was running counts once', async () => {
    const box = await start({
      config: { verify: `touch "$HOME/../gating"; ${until('go')}` },
      turns: { 'task-001': [build('a.txt')], 'review-001.1': [PASS] },
    });
    await expect.poll(() => existsSync(join(box.base, 'gating'))).toBe(true);
    await box.killCrew();
    await box.crew('resume');
    box.write('../go', '');
    await box.reaches('001', { ...MERGE, rounds: 1 });
  });

  test('an open review goes on in the same round', async () => {
    const box = await start({ turns: { 'task-001': [build('a.txt')], 'review-001.1': ['echo reading', PASS] } });
    await expect.poll(() => box.prompts('review-001.1')).toHaveLength(1);
    await box.crew('wait', 'review-001.1', '--text', 'reading');
    await box.killCrew();
    await box.crew('resume');
    await box.reaches('001', { ...MERGE, rounds: 1 });
    expect(box.prompts('review-001.1')[1]).toContain('+good');
  });
});
