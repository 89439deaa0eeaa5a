import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { documentOf, Piped } from '../support/piped.js';
import { Sandbox } from '../support/sandbox.js';
import { build, Staffed } from '../support/staffed.js';
import { connect } from '../support/tools.js';

const WAYS = [{ way: 'its relay' }, { way: 'crew mcp' }];
const BUILDING = ['ask', 'done', 'request-scope'];
const OF_ONE_JOB = [...BUILDING, 'hand-in', 'verdict'];
const TEAM = ['board', 'inbox', 'kb', 'list', 'message', 'mission', 'owners', 'role', 'screen'];

/** A client of a member's tools. Like a real one, it lists them again only when it is told that they have changed. */
async function toolsOf(box, member, way = 'its relay') {
  const { token } = JSON.parse(box.read('.git/crew/roster.json')).value.find(({ name }) => name === member);
  const { client, call } = await connect(box, way === 'crew mcp' ? { env: { CREW_TOKEN: token } } : { member });
  const held = { call };
  const list = async () => {
    held.tools = (await client.listTools()).tools;
    held.names = held.tools.map(({ name }) => name).sort();
  };
  client.setNotificationHandler('notifications/tools/list_changed', list);
  await list();
  return held;
}

const argumentsOf = ({ tools }, tool) => Object.keys(tools.find(({ name }) => name === tool).inputSchema.properties);

test.for(WAYS)("by $way, a task's worker and its reviewer have the tools of those jobs alone", async ({ way }) => {
  const box = await new Staffed({ turns: { 'task-001': [build('a.txt')] } }).start();
  await box.hasMembers('review-001.1', 'task-001');
  const [worker, reviewer] = [await toolsOf(box, 'task-001', way), await toolsOf(box, 'review-001.1', way)];
  expect(worker.names).toEqual([...BUILDING, 'message'].sort());
  expect(argumentsOf(worker, 'message')).toEqual(['target', 'message']);
  await expect(worker.call('summon', { name: 'x' })).rejects.toThrow('You have no tool named "summon". Yours are: ');
  expect(reviewer.names).toEqual(['verdict']);
  expect(await reviewer.call('verdict', { task: '1', verdict: 'pass' })).toMatch(/Task 001: done.*End your turn/);
});

test("a stage has hand-in alone, and the stage that builds has it beside a worker's tools", async () => {
  const box = new Piped({});
  await box.crew('do', 'write tests for a');
  await box.hasMembers('planner-r1');
  const planner = await toolsOf(box, 'planner-r1');
  expect(planner.names).toEqual(['hand-in']);
  await planner.call('hand-in', { document: documentOf('A plan.'), files: ['a.txt'] });
  await box.approvePlan();
  await box.hasMembers('task-001');
  const builder = await toolsOf(box, 'task-001');
  expect(builder.names).toEqual([...BUILDING, 'hand-in', 'message'].sort());
  expect(argumentsOf(builder, 'hand-in')).toEqual(['document']);
});

test.for(WAYS)('by $way, the tools follow a change of role', async ({ way }) => {
  const box = new Sandbox();
  await box.agent('ada');
  const all = (await (await connect(box)).client.listTools()).tools.map(({ name }) => name).sort();
  expect(all).toEqual(expect.arrayContaining(OF_ONE_JOB));
  const general = all.filter((name) => !OF_ONE_JOB.includes(name));
  const ada = await toolsOf(box, 'ada', way);
  expect(ada.names).toEqual(general);
  for (const [role, names] of [
    ['tester', TEAM],
    ['worker', [...TEAM, 'graph', 'skill_show', 'spec'].sort()],
    ['coordinator', general],
  ]) {
    await box.crew('role', role, '--member', 'ada');
    await expect.poll(() => ada.names).toEqual(names);
  }
  expect(await ada.call('skill_list')).toContain('spec');
});

test.for(WAYS)("by $way, a member whose work is landed gets a worker's tools", async ({ way }) => {
  const box = new Staffed({ tasks: [] });
  await box.crew('accept', '--yes');
  const { cwd } = await box.json('summon', 'ada', '--worktree');
  const ada = await toolsOf(box, 'ada', way);
  expect(ada.names).not.toContain('done');
  await box.crew('wait', 'ada');
  writeFileSync(join(cwd, 'a.txt'), 'bad\n');
  await box.run(['land', 'ada', '--title', 'Mend a', '--yes']);
  await expect.poll(() => ada.names).toEqual([...TEAM, ...BUILDING].sort());
  expect(await ada.call('ask', { question: 'What is bad?' })).toContain('The person has been asked');
});

test('a member that is summoned into the worktree of a task with no agent can hand that task over', async () => {
  const box = new Staffed({});
  await box.crew('approve', '1', '--yes');
  await box.crew('run', '1', '--no-agent');
  await box.crew('summon', 'ada', '--cwd', join(box.base, 'atlas-001'));
  expect((await toolsOf(box, 'ada')).names).toEqual(expect.arrayContaining(BUILDING));
});

test('a read-only member is not offered the tools that would refuse it', async () => {
  const box = new Staffed({ tasks: [] });
  await box.crew('summon', 'ada', '--permissions', 'read-only');
  const { names } = await toolsOf(box, 'ada');
  expect(names).toContain('summon');
  expect(names.filter((name) => ['spec', 'mission_set', 'run', 'do'].includes(name))).toEqual([]);
});
