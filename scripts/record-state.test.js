// Has a released crew write every format that it stores, and saves that as test/upgrade's archive.
// Usage: RELEASED_CREW=/path/to/dist/crew.cjs npm run record:state
import { spawn } from 'node:child_process';
import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readRecord } from '../src/tasks/ledger.ts';
import { GitHub } from '../test/support/github.js';
import { builds, FILES, hands, Piped } from '../test/support/piped.js';
import { build, changes, PASS, Staffed, until } from '../test/support/staffed.js';
import { natsClient, seesMember, startNats } from '../test/support/stations.js';
import { Taiga, TOKEN } from '../test/support/taiga.js';
import { saveArchive, secondCrew } from '../test/upgrade/archive.js';

/** What today's crew must still say of the archive. */
const REPORTS = 'board,runs,inbox,owners,cost,mission,graph writes,comments 11,crews,taiga --dry-run';
const FOREVER = until('never');
/** Task 001 and on. Each changes the file of its name. */
const TASKS = {
  merged: '',
  dropped: '',
  draft: '',
  approved: '',
  queued: 'after: [011]',
  building: '',
  asking: '',
  'handed-over': '',
  'in-review': '',
  blocked: '',
  ready: '',
  pending: 'env: lab',
  landing: '',
};
const PROPOSE = `printf '\\n## Graph writes proposed\\n- Pattern: kept\\n' >> .claude/tasks/001-job.md`;
const TURNS = {
  'task-001': [`${PROPOSE}; ${build('merged.txt')}`],
  'task-002': [`echo mine > notes.local; echo half > dropped.txt`],
  'task-006': [`echo half > building.txt; ${FOREVER}`],
  'task-007': ['crew ask "Which colour?"'],
  'task-008': [`${build('handed-over.txt')}; ${FOREVER}`],
  'task-009': [build('in-review.txt'), build('in-review.txt', 'better')],
  'review-009.1': [changes('It can be better')],
  'review-009.2': [FOREVER],
  'task-010': [build('blocked.txt')],
  'review-010.1': ['crew verdict 010 blocked "The spec is unclear"'],
  'task-011': [build('ready.txt')],
  ...Object.fromEntries(['001', '011'].map((id) => [`review-${id}.1`, [PASS]])),
  'thinker-r1': [hands('Yes.')],
  'planner-r2': [hands(`- Interface: no\n\n${FILES}`)],
  'plan-challenger-r2': [hands()],
  'task-014': [builds()],
  'qa-tester-r2.1': [FOREVER],
  boss: [`crew message ada "$(printf 'ASSIGN Build search\\nFILES: search/')"`],
  ada: ['', '', FOREVER],
};

test('record the state', async () => {
  const box = new Staffed({
    tasks: Object.entries(TASKS).map(([name, fields]) => `files: [${name}.txt]\n${fields}`.trim()),
    turns: TURNS,
    config: {
      parallelTasks: 20,
      nudgeSeconds: 3600,
      prepare: ['echo made > made.local'],
      environments: { lab: { proves: ['sound'], reachableFromAgents: false } },
    },
  });
  box.script = realpathSync(process.env.RELEASED_CREW);
  const [nats, taiga] = [await startNats(), await Taiga.start()];
  await setUp(box, taiga);
  const api = await openPullRequest(box);
  await runTasks(box);
  await runPipelines(box);
  await spendTokens(box);
  await sendMail(box, api, nats);
  await box.crew('taiga');
  await api.crew('stop');
  await box.crew('stop');
  await interruptLanding(box);

  const reports = {};
  for (const words of REPORTS.split(',')) reports[words] = JSON.parse(await box.crew(...words.split(' '), '--json'));
  const withoutBriefs = (key, value) => (key === 'text' && value.length > 300 ? undefined : value);
  box.write('../reports.json', JSON.stringify(reports, withoutBriefs));
  await box.crew('stop');
  saveArchive(box, { NATS: nats.url, TAIGA: taiga.url });
});

async function setUp(box, taiga) {
  // Otherwise git's reflogs would name this machine.
  box.write('../home/.gitconfig', '[user]\nname = Test\nemail = test@example.invalid\n');
  box.write('.gitignore', '*.local\n');
  box.write('.claude/settings.json', '{ "model": "mine" }\n');
  box.write('.claude/taiga.json', JSON.stringify({ project: 'atlas' }));
  box.write('../home/.config/crew/taiga.json', JSON.stringify({ url: taiga.url, token: TOKEN }), { mode: 0o600 });
  await box.crew('init', '--only', 'hooks', 'scope');
  await box.crew('office', 'install', '--yes');
  box.git('add', '--all');
  box.git('commit', '--quiet', '--no-verify', '--message', 'chore: set up');
  // Without the reflog the configuration could be someone else's, so it has to be accepted.
  box.git('reflog', 'expire', '--expire=now', '--all');
  await box.crew('accept', '--yes');
  await box.crew('mission', 'set', JSON.stringify({ title: 'Search', tasks: [{ text: 'Index', active: true }] }));
  box.write('.crew/settings.json', JSON.stringify({ historyLines: 2000 }));
  const event = { hook_event_name: 'UserPromptSubmit', session_id: 'outside', cwd: box.repo, prompt: 'Look' };
  await box.run(['hook', 'office'], { input: JSON.stringify(event) });
}

/** How tasks land is one setting for a repository, so this task is a second crew's. */
async function openPullRequest(box) {
  const api = secondCrew(box);
  mkdirSync(api.repo);
  api.git('init', '--quiet', '--initial-branch=main');
  api.write('.claude/crew.config.json', JSON.stringify({ project: 'api', verify: 'true', landing: 'pull-request' }));
  api.write('.claude/tasks/001-job.md', '---\nid: 001\nstatus: draft\nfiles: [pull.txt]\n---\n# Job\n\nDo it.\n');
  api.git('add', '--all');
  api.git('commit', '--quiet', '--message', 'Begin');
  new GitHub(api);
  await byHand(api, '001', 'pull.txt');
  await api.crew('close', '001', '--yes');
  await api.crew('rename', 'backend');
  return api;
}

async function byHand(box, id, file) {
  await box.crew('approve', id, '--yes');
  const [{ worktree }] = await box.json('run', id, '--no-agent');
  box.write(join('..', worktree.slice(box.base.length), file), 'good\n');
  await box.crew('done', id);
  await box.crew('verdict', id, 'pass');
}

async function runTasks(box) {
  const staffed = ['001', '002', '005', '006', '007', '008', '009', '010', '011'];
  for (const id of [...staffed, '004']) await box.crew('approve', id, '--yes');
  await box.crew('run', ...staffed.filter((id) => id !== '005'));
  await byHand(box, '012', 'pending.txt');
  await byHand(box, '013', 'landing.txt');
  await box.reaches('001', { waitsFor: 'merge' });
  await box.reaches('007', { waitsFor: 'answer' });
  await box.reaches('008', { note: 'at the gate' });
  await box.reaches('009', { status: 'review', rounds: 2 });
  await box.reaches('010', { status: 'blocked' });
  await box.reaches('011', { waitsFor: 'merge' });
  await box.crew('run', '005');
  await box.crew('close', '001', '--yes');
  await box.crew('close', '012', '--yes');
  await box.crew('drop', '002', '--yes');
  await box.crew('diff', '011');
  const { branch } = await box.json('card', '011');
  const comment = { path: 'ready.txt', line: 1, isRemoved: false, quote: 'good', text: 'Why good?' };
  await box.crew('save-comment', '011', JSON.stringify({ ...comment, commit: box.git('rev-parse', branch) }));
}

async function runPipelines(box) {
  const reaches = (...args) => Piped.prototype.runReaches.call(box, ...args);
  await box.crew('do', 'is this worth building');
  await reaches({ status: 'ended' });
  await box.crew('do', 'add a login page');
  await reaches({ status: 'waiting' }, 'r2');
  await box.crew('approve', '014', '--yes');
  await expect.poll(() => box.prompts('qa-tester-r2.1'), { timeout: 60_000 }).toHaveLength(1);
}

/** With a stand-in for pi. */
async function spendTokens(box) {
  box.write('../bin/pi', '#!/bin/sh\necho "token $CREW_TOKEN"; exec cat\n', { mode: 0o755 });
  await box.crew('summon', 'spender', '--client', 'pi');
  await box.crew('wait', 'spender', '--text', 'token');
  const env = { CREW_TOKEN: (await box.crew('screen', 'spender')).trim().split(' ')[1] };
  const usage = { input: 5000, output: 7, cacheRead: 0, cacheWrite: 0, cost: { total: 1 } };
  const transcript = box.write('../transcript.jsonl', `${JSON.stringify({ id: 'a', usage })}\n`);
  for (const event of ['UserPromptSubmit', 'Stop']) {
    const input = JSON.stringify({ hook_event_name: event, session_id: 'one', transcript_path: transcript });
    await box.run(['hook', 'event'], { env, input });
  }
  await expect.poll(() => box.crew('cost')).toContain('5000');
  await box.crew('release', 'spender');
}

async function sendMail(box, api, nats) {
  const packets = [];
  const keep = (_, { subject, data }) => {
    const text = new TextDecoder().decode(data);
    if (text.startsWith('{"version":1,')) packets.push(`${subject} ${text}\n`);
  };
  (await natsClient(nats)).subscribe('>', { callback: keep });
  for (const name of ['boss', 'ada']) await box.crew('summon', name);
  const scout = spawn('sleep', ['300'], { cwd: box.repo, env: box.env });
  onTestFinished(() => void scout.kill());
  await box.crew('register', 'scout', '--client', 'codex', '--pid', String(scout.pid));
  await box.send('boss', 'Hand out the work', '--wait');
  await expect.poll(() => box.prompts('ada')).toHaveLength(1);

  await box.crew('station', 'join', nats.url, '--name', 'desk');
  await api.crew('station', 'join', nats.url, '--name', 'laptop');
  await seesMember(api, 'desk:atlas:ada');
  await api.send('desk:atlas:ada', 'From afar', '--file', box.write('../far.txt', 'Far away.\n'), '--wait');
  await box.send('ada', 'Work on it', '--wait');
  await box.crew('wait', 'ada', '--state', 'working');
  await box.send('ada', 'First in the queue', '--file', box.write('../report.txt', 'The report.\n'));
  await box.send('ada', 'Second in the queue');
  await box.crew('cancel', (await box.send('ada', 'Never mind')).id);
  await expect.poll(() => packets.join('')).toContain('"kind":"receipts"');
  const kindOf = (line) => /"kind":"(letter|receipts|inquiry)"/.exec(line)?.[1] ?? line.split(' ')[0];
  box.write('../packets.txt', [...new Map(packets.map((line) => [kindOf(line), line])).values()].join(''));

  const terminal = box.open();
  await terminal.shows('atlas');
  terminal.press('F12', 'd');
  await expect.poll(() => box.read('.git/crew/away.json')).toContain('"last"');
}

/** Kills `crew close` when it has moved the base, and has yet to record that. */
async function interruptLanding(box) {
  const trap = `#!/bin/sh\n'${box.bin}/git' "$@" || exit\ncase "$*" in *--ff-only*) kill -KILL "$(cat '${box.bin}/pid')";; esac\n`;
  box.write('../bin/trap/git', trap, { mode: 0o755 });
  const closing = box.run(['close', '013', '--yes'], { env: { PATH: `${box.bin}/trap:${box.bin}` } });
  box.write('../bin/pid', String(closing.pid));
  expect((await closing).signal).toBe('SIGKILL');
  expect(readRecord(box, '013').intent).toEqual({ kind: 'merge', commit: box.git('rev-parse', 'main') });
}
