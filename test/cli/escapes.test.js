import { expect, test } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';
import { expectQueriesStayInPane } from '../support/terminal-queries.js';

// Each is told from crew's own sequences by its 666.
const SEQUENCES = [
  '\x1b]2;666\x07',
  '\x1bP666\x1b\\',
  '\x9d2;666\x9c',
  '\x9b666m',
  '\x1b]8;;http://666\x1b\\',
  '\u202e',
];
const HOSTILE = `a${SEQUENCES.join('')}z`;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;
const LEAKED = /\x1b[\]P][^\x1b]{0,14}666|[\x80-\x9f\u202a-\u202e\u2066-\u2069]/;

test('no text reaches the terminal as control, from a command or from the dashboard', async () => {
  const box = new TaskSandbox({ verify: `cat src/a.txt # ${HOSTILE}`, [HOSTILE]: 1 });
  box.write(
    '.claude/tasks/001-a.md',
    `---\nbranch: b\x9b666m\u202e\nenv: ${HOSTILE}\nfiles: src/\n---\n# ${HOSTILE}\n\n${HOSTILE}\n`,
  );
  box.write(`.claude/tasks/002-${HOSTILE.replaceAll('/', '')}.md`, `---\nstatus: ${HOSTILE}\n---\n`);
  box.write(`.claude/tasks/003-c.md`, `---\n${HOSTILE}\n---\n`);
  box.write('.claude/crew/modes/own.json', JSON.stringify({ about: HOSTILE, stages: [HOSTILE] }));
  box.write('.crew/kb/note.md', `note ${HOSTILE}`);
  const mission = { title: HOSTILE, status: HOSTILE, lanes: [{ text: HOSTILE, owner: HOSTILE }] };
  await box.crew('mission', 'set', JSON.stringify(mission));
  const view = box.open();
  await view.shows('Needs you');
  await box.crew('approve', '1', '--yes');
  const [{ worktree }] = await box.json('run', '1', '--no-agent');
  await box.pass({ id: '1', dir: worktree }, { 'src/a.txt': `${HOSTILE}\n`, 'src/\x1b]2;666\x07\u202e': '' });
  const report = `\x1b]7501;state=blocked:kind=question:msg=${Buffer.from(HOSTILE).toString('base64')}\x1b\\`;
  await box.program('ada', `process.stdout.write(${JSON.stringify(`\x1b]2;666\x07\x1bP666\x1b\\${report}`)})`);
  await expect.poll(async () => (await box.member('ada')).state).toBe('blocked');
  await box.crew('message', 'ada', HOSTILE);

  const lines = ['list', 'status', 'inbox', 'events', 'board', 'card 1', 'scope 1', 'doctor', 'modes', 'kb note'];
  const commands = [
    ...[...lines, 'board --json', 'run 1 --no-agent', 'prune', 'accept', `card ${HOSTILE}`, `release ${HOSTILE}`],
  ].map((line) => line.split(' '));
  for (const { command, stdout, stderr } of await Promise.all(commands.map((args) => box.run(args))))
    expect(stdout + stderr, command).not.toMatch(CONTROL);
  expect((await box.json('card', '1')).terms.spec).toContain(HOSTILE);
  const printed = box.open(['mission']);
  await printed.shows('lanes');
  expect(printed.raw).not.toMatch(LEAKED);

  view.press('F12', 'c');
  await view.shows('Mission');
  view.press('F12', 'i');
  await view.shows('Enter go to ada');
  view.press('Esc', 'F12', 'b');
  await view.shows('Board');
  view.press('Enter');
  await view.shows('Commands');
  view.press('v');
  await view.shows('a.txt');
  await view.shows(/\+ ?a/);
  expect(view.raw).toContain('\x1b]9;');
  expect(view.raw.match(LEAKED)).toBeNull();
});

test('a pane cannot ask the outer terminal anything', () => expectQueriesStayInPane(new TaskSandbox(), 'embedded'));
