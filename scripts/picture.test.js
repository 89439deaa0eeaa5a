// Draws docs/dashboard.png from the real dashboard, with real clients and a scripted model.
import { writeFileSync } from 'node:fs';
import { Resvg } from '@resvg/resvg-js';
import { test } from 'vitest';
import { claude } from '../test/clients/setups/claude.js';
import { codex } from '../test/clients/setups/codex.js';
import { pi } from '../test/clients/setups/pi.js';
import { ClientSandbox } from '../test/clients/support/client-sandbox.js';
import { screenSvg } from './screen-svg.js';

/** The font lacks Claude Code's small arrow. */
const GLYPH = ['&#9205;', '&#9656;'];
const TASKS = { 'index.js': 'Index the notes', 'rank.js': 'Rank the results', 'box.js': 'Add the search box' };
const MISSION = {
  title: 'Add search',
  tasks: [
    { text: 'Index the notes', done: true },
    { text: 'Rank the results', owner: 'task-002', active: true },
    { text: 'Add the search box' },
  ],
};
const TALK = [
  ['Add search to the notes app.', 'I wrote three specs for you to approve.'],
  ['Who is on what?', 'Codex builds the ranking in its own worktree, and flint tests on pi.'],
  ['How far are we?', 'The index passed its tests and its review. It waits for you to merge it.'],
];

test('the dashboard', async () => {
  const sandbox = new ClientSandbox();
  const [lead, builder, flint] = [
    await sandbox.install(claude, { name: 'lead' }),
    await sandbox.install(codex, { name: 'task-002' }),
    await sandbox.install(pi, { name: 'flint' }),
  ];
  await writeTasks(sandbox);
  const terminal = sandbox.open(['dashboard'], { cols: 124, rows: 26 });
  await terminal.shows('F1');
  await lead.summon('--role', 'coordinator');
  await flint.summon('--role', 'tester');
  await sandbox.crew('mission', 'set', JSON.stringify(MISSION));
  const finish = builder.model.willWait();
  await sandbox.crew('run', '2', '--client', 'codex');

  await lead.is();
  for (const [question, answer] of TALK) {
    lead.model.willSay(answer);
    await lead.says(question);
  }
  await builder.is('working');
  await flint.asks(pi.tools.run('npm run e2e'), pi.texts.permission);
  terminal.press('F1', 'F12', 'c');
  await terminal.shows(/Mission · Add search[\s\S]*merge\?/);
  const picture = new Resvg(screenSvg(terminal.term).replaceAll(...GLYPH), { fitTo: { mode: 'zoom', value: 1.5 } });
  writeFileSync(new URL('../docs/dashboard.png', import.meta.url), picture.render().asPng());
  finish();
});

/** The first is ready to merge, the second approved, and the third a draft. */
async function writeTasks(sandbox) {
  sandbox.write('.claude/crew.config.json', JSON.stringify({ project: 'atlas', verify: 'true' }));
  sandbox.git('add', '--all');
  sandbox.git('commit', '--quiet', '--message', 'Begin');
  for (const [file, title] of Object.entries(TASKS)) await sandbox.crew('spec', title, '--files', file);
  for (const id of ['1', '2']) await sandbox.crew('approve', id, '--yes');
  const [{ worktree }] = await sandbox.json('run', '1', '--no-agent');
  writeFileSync(`${worktree}/index.js`, 'export const index = new Map();\n');
  await sandbox.crew('done', '1');
  await sandbox.crew('verdict', '1', 'pass');
}
