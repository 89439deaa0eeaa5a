import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { LOGIN, listen, Taiga, TOKEN } from '../support/taiga.js';
import { TaskSandbox } from '../support/tasks.js';

const fileOf = (id) => `.claude/tasks/${id}-job.md`;
const commentsOn = (card) => card.history.flatMap(({ comment }) => comment || []);

/** `tasks` are the frontmatter lines of existing task files. */
async function mirrored(tasks, config = {}) {
  const box = new TaskSandbox({ environments: { tv: { proves: ['playback'], reachableFromAgents: false } } });
  const taiga = await Taiga.start();
  Object.assign(box.env, { TAIGA_URL: taiga.url, TAIGA_TOKEN: TOKEN });
  box.write('.claude/taiga.json', JSON.stringify({ project: 'atlas', ...config }));
  for (const [at, fields] of tasks.entries())
    box.write(fileOf(`00${at + 1}`), `---\n${fields}\n---\n# Job ${at + 1}\n`);
  return { box, taiga };
}

test('a dry run gives the payloads, sends nothing, and is open to an agent, who may not push', async () => {
  const { box, taiga } = await mirrored([
    'status: pending-tv\nenv: tv\nrounds: 2',
    'status: blocked\nblocked: Which @all?\ntaiga: #41\ntaigaSynced: review',
    'status: done\ntaiga: 42\ntaigaSynced: done',
  ]);
  const env = { CLAUDECODE: '1' };
  expect(JSON.parse((await box.run(['taiga', '--dry-run', '--json'], { env })).stdout)).toEqual([
    {
      ...{ ref: null, task: '001-job', subject: 'Job 1', crew_status: 'pending-tv', taiga_status: 'Ready for test' },
      ...{ is_blocked: false, blocked_note: '', waits_on_user: true, level: 'story', changed_since_last_push: true },
      attributes: { branch: 'crew/001-job', env: 'tv', model: '', rounds: '2' },
      ...{ comment: expect.stringContaining('tv'), action: 'create' },
    },
    expect.objectContaining({ ref: '41', is_blocked: true, comment: expect.stringMatching(/\n {4}Which @all\?$/) }),
    expect.objectContaining({ ref: '42', action: 'none', comment: null }),
  ]);
  expect(await box.crew('taiga', '--dry-run')).toMatch(/^create +001-job .*\nupdate +002-job +#41 +In progress.*\n$/);
  expect(await box.refused(['taiga'], { env })).toContain('Only the person');
  expect(taiga.requests).toEqual([]);
});

test('a card follows its task, a second push changes nothing, and the approval stands', async () => {
  const { box, taiga } = await mirrored([]);
  const { id, path } = await box.started();
  const { stderr } = await box.run(['taiga']);
  const [card] = taiga.userstories;
  expect(stderr).toContain('no such custom fields: env, model');
  expect(card).toMatchObject({ subject: 'Change a', tags: ['plan'], description: expect.stringContaining('## Goal') });
  expect(taiga.statusOf(card)).toBe('In Progress');
  expect(box.read(path.slice(box.repo.length))).toContain('taiga: 1\ntaigaSynced: building\n');
  expect(await box.task(id)).toMatchObject({ status: 'building', waitsFor: null });

  const sent = taiga.requests.length;
  expect(await box.json('taiga')).toEqual([]);
  expect(taiga.requests).toHaveLength(sent);

  // Someone sets a field of their own, and then edits the card between our read and our write.
  card.values.attributes_values[32] = 'dear';
  taiga.intercept = ({ line }, act) => {
    if (line === 'PATCH userstories/101' && card.version === 2) card.version++;
    return act();
  };
  await box.pass({ id, dir: `${box.base}/atlas-${id}` }, { 'src/a.txt': 'two\n' });
  await box.crew('taiga');
  expect([taiga.userstories.length, card.version, taiga.statusOf(card)]).toEqual([1, 4, 'Done']);
  expect(card.values.attributes_values).toEqual({ 30: 'crew/001-change-a', 31: '1', 32: 'dear' });
  expect(commentsOn(card)).toEqual([expect.stringContaining('crew/001'), expect.stringContaining('1 review round')]);
});

test('a push that is killed after each of its writes in turn makes nothing twice', async () => {
  const { box, taiga } = await mirrored(['status: building\npart: p'], { structure: 'epics' });
  box.write('.claude/plans/plan.json', JSON.stringify({ name: 'Search', maps: { feature: { file: 'f.json' } } }));
  box.write(
    '.claude/plans/f.json',
    JSON.stringify({ groups: [{ id: 'g', label: 'Index' }], parts: [{ id: 'p', group: 'g' }] }),
  );
  for (const subject of ['Job 1', 'Other', 'More']) taiga.add('userstories', { subject });
  let pushing;
  taiga.intercept = async ({ line }, act) => {
    const reply = act();
    if (!line.startsWith('GET') && pushing.kill('SIGKILL')) await pushing;
    return reply;
  };
  const steps = ['POST userstories', 'POST epics', 'POST epics/105/related_userstories'];
  steps.push('PATCH userstories/custom-attributes-values/104', 'PATCH userstories/104');
  for (const _ of steps) {
    pushing = box.run(['taiga']);
    expect((await pushing).signal).toBe('SIGKILL');
  }
  await box.crew('taiga');
  expect(taiga.writes).toEqual(steps);
  expect(taiga.userstories[3].epics).toEqual([{ id: 105, subject: 'Index' }]);
  expect(box.read(fileOf('001'))).toContain('taiga: 4\ntaigaSynced: building\n');
});

test('two pushes at once put a plan of existing parts under one story, in the current sprint', async () => {
  const { box, taiga } = await mirrored(['part: a', 'part: b'], { board: 'Scrum', sprint: 'current' });
  box.write('.claude/plans/x/plan.json', JSON.stringify({ name: 'Search', maps: { feature: { file: 'f.json' } } }));
  const parts = [
    { id: 'a', status: 'extend' },
    { id: 'b', status: 'new' },
  ];
  box.write('.claude/plans/x/f.json', JSON.stringify({ parts }));
  const sprint = (id, finish, closed) => ({
    id,
    name: `S${id}`,
    closed,
    estimated_start: '2001-01-01',
    estimated_finish: finish,
  });
  taiga.milestones = [sprint(1, '2001-01-14', false), sprint(2, '2999-01-01', true), sprint(3, '2999-01-01', false)];
  await Promise.all([box.crew('taiga'), box.crew('taiga')]);
  expect(taiga.userstories).toMatchObject([{ subject: 'Search', milestone: 3 }]);
  expect(taiga.tasks).toMatchObject([1, 2].map((n) => ({ subject: `Job ${n}`, user_story: 101, status: 20 })));
});

test('an unknown status stops the push before any write; a bad card or file holds up no other', async () => {
  const { box, taiga } = await mirrored(['taiga: 99', 'status: draft', 'status: done\ntaiga: 1', 'status: odd']);
  const card = taiga.add('tasks', { subject: 'Old' });
  expect(await box.refused(['taiga'])).toContain(
    'no task status "Done"; it has New, In progress, Ready for test, Closed',
  );
  expect(taiga.writes).toEqual([]);

  box.write(
    '.claude/taiga.json',
    '\ufeff{\r\n// ours\r\n"project": "atlas", "statuses": {"Done": "closed"}, "tag": [],}',
  );
  const { exitCode, stderr } = await box.run(['taiga']);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/"tag" is passed over[\s\S]*"odd" is no status[\s\S]*Task 001: Taiga has no card #99/);
  expect([taiga.userstories.length, card.subject, taiga.statusOf(card)]).toEqual([1, 'Job 3', 'Closed']);

  box.write('.claude/taiga.json', '{"sprint": "current"}');
  expect(await box.run(['taiga'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('has no sprints') });
});

test("a copy of a task's file does not write over its card", async () => {
  const { box, taiga } = await mirrored(['taiga: 1\ntaigaSynced: draft', 'taiga: 1', 'status: draft']);
  taiga.add('userstories', { subject: 'Job 1' });
  expect(await box.refused(['taiga'])).toContain('Tasks 001 and 002 name the same card, #1');
  expect(taiga.userstories.map(({ subject }) => subject)).toEqual(['Job 1', 'Job 3']);
});

test('errors say what to do, and never hold the token', async () => {
  const { box, taiga } = await mirrored(['status: draft']);
  for (const [status, exitCode, advice] of [
    [401, 2, 'expired'],
    [429, 3, 'again later'],
    [400, 1, 'Task 001'],
    [201, 3, "is not Taiga's"],
  ]) {
    taiga.intercept = ({ line }, act) => (line.startsWith('POST') ? [status, { detail: `Bad ${TOKEN}` }] : act());
    const result = await box.run(['taiga']);
    expect(result).toMatchObject({ exitCode, stdout: '', stderr: expect.stringContaining(advice) });
    expect(result.stderr).not.toContain(TOKEN);
  }
  expect(await box.refused(['taiga'], { env: { TAIGA_TOKEN: `${TOKEN}\nmore` } })).not.toContain(TOKEN);
  expect(box.read(fileOf('001'))).not.toContain('taiga');
});

test("the account goes only to the person's address, and is not kept in the project", async () => {
  const heard = [];
  const other = await listen((request, response) => response.end(String(heard.push(request.url))));
  const { box, taiga } = await mirrored(['status: done'], { url: other });
  taiga.intercept = () => [307, {}, { location: other }];
  expect(await box.refused(['taiga'])).toContain('follows no redirect');
  // No host has this name.
  expect(await box.refused(['taiga'], { env: { TAIGA_URL: 'http://taiga.invalid' } })).toContain('https://');

  box.write('../home/.config/crew/taiga.json', JSON.stringify({ url: `${taiga.url}/api/v1/`, ...LOGIN }));
  Object.assign(box.env, { TAIGA_URL: other, TAIGA_TOKEN: '' });
  taiga.intercept = (_, act) => {
    const [status, reply, headers] = act();
    return [status, reply, headers?.['x-pagination-next'] && { 'x-pagination-next': other }];
  };
  await box.crew('taiga');
  expect(taiga.statusOf(taiga.userstories[0])).toBe('Done');
  expect(heard).toEqual([]);
  expect(execaSync('grep', ['-r', 'made-up', box.repo], { reject: false })).toMatchObject({ exitCode: 1, stdout: '' });
  expect((await box.run(['doctor'])).stdout).toContain(`project atlas at ${taiga.url}\n`);
});
