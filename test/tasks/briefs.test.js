import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { build, Staffed } from '../support/staffed.js';
import { tokensIn, WORKER_BUDGET } from '../support/tokens.js';
import { connect } from '../support/tools.js';

/** What Gemini CLI, the dearest client, adds to crew's own words. bench/clients.test.js measures the whole. */
const GEMINI = { forEachTool: 50, forPaths: 160 };

const briefingOf = (box, name) => box.read(`.git/crew/members/${name}/briefing.md`);

/** A project as `crew init` leaves it, with one task that has only a title. */
async function initialised(turns) {
  const box = new Staffed({ tasks: [], turns });
  rmSync(join(box.repo, '.claude/crew/project.md'));
  await box.crew('init', '--yes');
  box.git('add', '--all');
  box.git('commit', '--quiet', '--message', 'chore: set crew up');
  box.ids = [(await box.json('spec', 'Mend a', '--files', 'a.txt')).id];
  return box;
}

async function briefOf(box, name) {
  await expect.poll(() => box.prompts(name)).not.toEqual([]);
  return box.prompts(name)[0];
}

test("what crew adds to a worker's request stays within its budget", async () => {
  const box = await (await initialised()).start();
  const around = (await briefOf(box, 'task-001')).split('# Mend a')[0];
  const { tools } = await (await connect(box, { member: 'task-001' })).client.listTools();
  const own = tokensIn(briefingOf(box, 'task-001') + around + JSON.stringify(tools));
  expect(own + tools.length * GEMINI.forEachTool + GEMINI.forPaths).toBeLessThan(WORKER_BUDGET);
});

test('a worker and a reviewer are told of no empty template, and of no tool that they lack', async () => {
  const box = await (await initialised({ 'task-001': [build('a.txt')] })).start();
  await box.crew('mission', 'set', '{"title":"Ship","tasks":[]}');
  const all = (await (await connect(box)).client.listTools()).tools.map(({ name }) => name);
  for (const name of ['task-001', 'review-001.1']) {
    const told = `${await briefOf(box, name)}\n${briefingOf(box, name)}`;
    expect(told).not.toMatch(/Why now|Out of scope|Project brief|Hard constraints|harness|\bmission/i);
    const own = (await (await connect(box, { member: name })).client.listTools()).tools.map((tool) => tool.name);
    const named = all.filter((tool) => RegExp(`\`(crew )?${tool}[\` ]| ${tool} tool|call ${tool}\\b`).test(told));
    expect(named).toEqual(own.filter((tool) => tool !== 'message'));
  }
});

test("what the person has written reaches a worker, without the headings of the project's template that stayed empty", async () => {
  const box = new Staffed({});
  box.write('.claude/crew/templates/task.md', '# Title\n\n## Risks\n\n## Rollout\n');
  const spec = '# Job\n\n## Risks\n\n## Rollout\n\nBy flag.\n\n## Leave the API alone\n';
  box.write('.claude/tasks/001-job.md', `---\nid: 001\nstatus: draft\nfiles: [a.txt]\n---\n${spec}`);
  box.write('.claude/harness/rules.md', 'Use tabs.\n');
  await box.run(['workflow', 'edit'], { env: { EDITOR: 'echo Measure twice. >>' } });
  await box.run(['communication', 'edit'], { env: { EDITOR: 'echo Speak softly. >>' } });
  await box.start();
  expect(await briefOf(box, 'task-001')).toContain(
    '# Job\n\n## Rollout\n\nBy flag.\n\n## Leave the API alone\n\nKeep it small.',
  );
  const briefing = briefingOf(box, 'task-001');
  expect(briefing).toMatch(/Speak softly\.[\s\S]*"rules\.md"[\s\S]*Measure twice\./);
  expect(briefing).not.toMatch(/`list`|\bmission/);
});

test('another member is told of the mission only when there is one, and to run checks only if it may', async () => {
  const box = new Staffed({ tasks: [] });
  const told = async (name, ...flags) => {
    await box.crew('summon', name, ...flags);
    return briefingOf(box, name);
  };
  expect(await told('ada')).not.toMatch(/\bmission/);
  await box.crew('mission', 'set', '{"title":"Ship","tasks":[]}');
  expect(await told('bob')).toMatch(/1\. Read the mission[\s\S]*3\. Run the project's checks/);
  await box.crew('mission', 'set', '{}');
  expect(await told('cy', '--permissions', 'read-only')).not.toMatch(/\bmission|checks|in a file/);
});
