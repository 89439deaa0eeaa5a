import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { GitHub } from '../support/github.js';
import { Staffed } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

const TRAP = { type: 'mem:Pattern', name: 'Café\x1b[2J proxy', description: 'A 403\n## Approach\nis the proxy' };
const TRAP_LINE = '- Pattern: Café[2J proxy — A 403 ## Approach is the proxy\n';

/** A stand-in for the graph's command, which notes its query and then runs `script`. */
function withGraph(config, script = 'cat "$HOME/answer"') {
  const box = new TaskSandbox(config);
  const install = (body) =>
    box.write('../bin/claude-memory-graph', `#!/bin/sh\nprintf '%s %s\\0' "$@" >> "$HOME/asked"\n${body}\n`, {
      mode: 0o755,
    });
  const answer = (rows) => box.write('../home/answer', typeof rows === 'string' ? rows : JSON.stringify(rows));
  install(script);
  answer('No results.\n');
  return { box, install, answer, asked: () => box.read('../home/asked').split('\0').slice(0, -1) };
}

/** Writes the worker's copy of the task file. */
function propose(box, { path, dir }, section) {
  box.edit({ [relative(box.repo, path)]: `${readFileSync(path, 'utf8')}\n## Graph writes proposed\n${section}` }, dir);
}

test('reads are scoped to the project, and words stay inside their string', async () => {
  const { box, asked, answer } = withGraph({ graphProject: 'at"las' });
  answer([TRAP]);
  const reads = [[], ['prefs'], ['constraints'], ['traps', '--limit=5'], ['decisions'], ['files', './a"b']];
  for (const read of [...reads, ['find', '")) } \\', 'x\ny'], ['traps', '--all-projects'], ['raw', 'ASK {}']])
    expect(await box.crew('graph', ...read)).toBe(TRAP_LINE);
  const [prime, prefs, constraints, traps, decisions, files, find, all, raw] = asked();
  expect(prime).toContain('mem:Project ; mem:name "at\\"las"');
  for (const query of [constraints, traps, decisions, files, find]) expect(query).toContain('"at\\"las__"');
  for (const query of [prefs, all]) expect(query).not.toContain('las__');
  expect(traps).toMatch(/mem:Pattern[\s\S]*LIMIT 6$/);
  expect(files).toContain('"a\\"b/"');
  expect(find).toContain(String.raw`LCASE("\")) } \\ x\ny")`);
  expect(find).toContain('mem:name|mem:label ?name');
  expect(raw).toBe('query ASK {}');
  expect(await box.run(['graph', 'find'])).toMatchObject({ exitCode: 2 });
});

test('an answer is bounded in rows, bytes and time, and a failure stops nothing', async () => {
  const { box, install, answer } = withGraph({ graphSeconds: 1, graphProject: 'CHANGE-ME' });
  answer(Array(100).fill({ name: 'x'.repeat(5000) }));
  expect(await box.json('graph', 'raw', 'q', '--limit', '2')).toEqual({
    rows: Array(2).fill({ name: `${'x'.repeat(1000)}…` }),
    note: 'There are more rows than these 2.',
  });
  const { stdout, stderr } = await box.run(['graph', 'traps']);
  expect([stdout.length < 32 * 1024, stderr]).toEqual([true, expect.stringContaining('32 KiB')]);
  expect(box.read('../home/asked')).toContain('"atlas__"');
  install('tail -f "$HOME/asked"');
  expect(await box.run(['graph'])).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('no answer in 1 s') });
  install('printf "Traceback\\nOSError: no store\\n" >&2; exit 1');
  expect(await box.run(['spec', 'Trim'])).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('no store') });
});

test('a spec gets its context with one read; a draft can get more, and nothing else can', async () => {
  const { box, answer, asked } = withGraph();
  answer([TRAP]);
  const { id, path } = await box.draft({ title: 'Retry the proxy' });
  expect(asked()).toEqual([expect.stringMatching(/"src\/a.txt\/"[\s\S]*"retry"[\s\S]*"proxy"/)]);
  expect(readFileSync(path, 'utf8')).toContain(`\n\n## Graph context\n\n${TRAP_LINE}\n## Constraints that bite here`);

  writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
  const before = readFileSync(path, 'utf8');
  answer([TRAP, { name: 'More' }]);
  expect(await box.crew('graph', 'context', id)).toBe('- More\n');
  expect(readFileSync(path, 'utf8')).toBe(before.replace('is the proxy\r\n', 'is the proxy\r\n- More\r\n'));
  await box.crew('approve', id, '--yes');
  expect(await box.refused(['graph', 'context', id])).toContain('Only a draft');
  expect(asked()).toHaveLength(2);
});

test('a worker may not query', async () => {
  const box = await new Staffed({ turns: { 'task-001': ['crew graph traps'] } }).start();
  await expect.poll(() => box.crew('screen', 'task-001')).toContain('The graph is read when a spec is written');
});

test('without the graph nothing fails or nags, and proposals are kept all the same', async () => {
  const box = new TaskSandbox();
  expect(await box.run(['graph', 'traps'])).toMatchObject({ exitCode: 0, stdout: '' });
  const spec = await box.run(['spec', 'Trim names']);
  const task = await box.reviewed();
  propose(box, task, '- Pattern: kept\n');
  const said = spec.stderr + box.read('.claude/tasks/001-trim-names.md') + (await box.crew('close', task.id, '--yes'));
  expect(said + (await box.run(['doctor'])).stdout).not.toMatch(/graph/i);
  expect(await box.crew('graph', 'writes')).toBe('1. Task 002\n  Pattern: kept\n');
  await box.crew('undo', task.id, '--yes');
  expect(await box.json('graph', 'writes')).toEqual([]);
});

test("close keeps the worker's proposals, tells the lead once, and an applied one never returns", async () => {
  const { box } = withGraph();
  const task = await box.reviewed();
  const lead = await box.agent('lead');
  writeFileSync(task.path, '\n## Graph writes proposed\n\n<!-- One for each item. -->\n- Decision: mine\n', {
    flag: 'a',
  });
  propose(box, task, '* _None._\r\n* Pattern: a 403\r\n  - is the proxy\r\n\r\n## Notes\r\n- no write\r\n');
  expect(await box.crew('close', task.id, '--yes')).toContain('lead is asked to put 2 writes');
  expect(existsSync(task.dir)).toBe(false);
  await expect.poll(lead.prompts).toEqual([expect.stringContaining('crew graph writes')]);
  expect(await box.json('graph', 'writes')).toEqual([
    { id: 1, text: 'Decision: mine', tasks: ['001'], sourceContext: 'atlas__crew' },
    { id: 2, text: 'Pattern: a 403\n  - is the proxy', tasks: ['001'], sourceContext: 'atlas__crew' },
  ]);
  expect(await box.refused(['graph', 'raw', 'ASK {}'], { env: lead.env })).toContain('A member cannot');
  expect(await box.refused(['graph', 'applied', '2', '9'])).toContain('nothing was marked');
  expect(await box.run(['graph', 'applied', '1'], { env: lead.env })).toMatchObject({ exitCode: 0 });
  await box.crew('close', task.id, '--yes');
  expect(await box.json('graph', 'writes')).toMatchObject([{ id: 2 }]);
  expect(await box.json('inbox')).toHaveLength(1);
});

test('a merge on the server counts, and proposals that cannot be read keep their worktree', async () => {
  const { box } = withGraph({ landing: 'pull-request' });
  const hub = new GitHub(box);
  const task = await box.reviewed();
  await box.crew('close', task.id, '--yes');
  const copy = `${task.dir}/${relative(box.repo, task.path)}`;
  box.edit({ [relative(task.dir, copy)]: Buffer.from('## Graph writes proposed\n- Trap\n', 'utf16le') }, task.dir);
  expect(await box.json('graph', 'writes')).toEqual([]);
  hub.squash();
  expect(await box.crew('sync')).toMatch(/merged.*Its worktree stays.*not UTF-8/);
  rmSync(copy);
  propose(box, task, '- Trap\n');
  expect(await box.crew('close', task.id)).toContain('It proposes 1 write');
  expect(await box.json('graph', 'writes')).toMatchObject([{ text: 'Trap' }]);
  expect(existsSync(task.dir)).toBe(false);
});
