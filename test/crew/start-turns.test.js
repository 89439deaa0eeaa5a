import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { REPORT_IDLE, Sandbox } from '../support/sandbox.js';

const DATABASE = '../home/.codex/state.sqlite';
/** A Codex that dies if another is setting up the database. It comes up a second after it has started. */
const CODEX = `#!/bin/sh
cd "$HOME/.codex"
if [ ! -e state.sqlite ]; then
  [ -e "$HOME/broken" ] && exec rm "$HOME/broken"
  mkdir setup || exit 1
  sleep 1; touch state.sqlite; rm -r setup
else sleep 1
fi
${REPORT_IDLE}; exec cat
`;

function withCodex() {
  const box = new Sandbox().link('mkdir', 'rm');
  box.write('../home/.codex/empty', '');
  const install = () => box.write('../bin/codex', CODEX, { mode: 0o755 });
  install();
  /** Summons two at once. Returns the state that the first to start was in when the second had started. */
  const summonTwo = async (...names) => {
    const members = await Promise.all(names.map((name) => box.json('summon', name, '--client', 'codex')));
    const [first, second] = members.sort((a, b) => a.since - b.since);
    await box.crew('wait', second.name, '--state', 'idle');
    const { state, since } = await box.member(first.name);
    return since <= second.since || state === 'exited' ? state : 'starting';
  };
  return { box, install, summonTwo };
}

test('a start runs alone in a new home, after an upgrade and when a database has gone, but not otherwise', async () => {
  const { box, install, summonTwo } = withCodex();
  expect(await summonTwo('a', 'b')).toBe('idle');
  expect(await summonTwo('c', 'd')).toBe('starting');
  install();
  expect(await summonTwo('e', 'f')).toBe('idle');
  rmSync(join(box.repo, DATABASE));
  expect(await summonTwo('g', 'h')).toBe('idle');
});

test('when the first start exits, the next one runs alone, in whichever crew', async () => {
  const { box } = withCodex();
  box.write('../home/broken', '');
  await box.crew('summon', 'x', '--client', 'codex');
  const other = join(box.base, 'other');
  mkdirSync(other);
  onTestFinished(() => box.run(['stop'], { cwd: other }));
  const start = async (cwd) => {
    await box.run(['summon', 'a', '--client', 'codex'], { cwd });
    return (await box.run(['wait', 'a', '--state', 'idle'], { cwd })).stderr;
  };
  expect(await Promise.all([box.repo, other].map(start))).toEqual(['', '']);
  expect(existsSync(join(box.repo, DATABASE))).toBe(true);
});
