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
const MISSION = {
  title: 'Add search',
  tasks: [
    { text: 'Index the notes', done: true },
    { text: 'Rank the results', active: true },
    { text: 'Test the search box' },
  ],
};

const TALK = [
  ['Who is here?', 'flint builds on Codex, and tess tests on pi.'],
  ['Add search to the notes app.', 'The plan is in the mission.'],
  ['How far are we?', 'The index is built. Ranking is next.'],
];

test('the dashboard', async () => {
  const sandbox = new ClientSandbox();
  const terminal = sandbox.open(['dashboard'], { cols: 124, rows: 24 });
  await terminal.shows('F1');
  const [lead, flint, tess] = [
    await sandbox.install(claude, { name: 'lead' }),
    await sandbox.install(codex, { name: 'flint' }),
    await sandbox.install(pi, { name: 'tess' }),
  ];
  await lead.summon('--role', 'coordinator');
  await flint.summon('--role', 'worker');
  await tess.summon('--role', 'tester');
  await sandbox.crew('mission', 'set', JSON.stringify(MISSION));

  await lead.is();
  for (const [question, answer] of TALK) {
    lead.model.willSay(answer);
    await lead.says(question);
  }
  const finish = flint.model.willWait();
  lead.model.willCall(
    claude.tools.crew('message', { target: 'flint', message: 'ASSIGN Rank the results\nFILES: src/rank.ts' }),
  );
  lead.model.willSay('flint has the ranking, and tess will verify it.');
  await lead.says('Go ahead.');
  await flint.is('working');
  await tess.asks(pi.tools.run('npm run e2e'), pi.texts.permission);
  terminal.press('F1', 'F12', 'c');
  await terminal.shows(/Rank the results[\s\S]*Test the search box/);
  writeFileSync(
    new URL('../docs/dashboard.png', import.meta.url),
    new Resvg(screenSvg(terminal.term).replaceAll(...GLYPH)).render().asPng(),
  );
  finish();
});
