import assert from 'node:assert/strict';
import { readFileSync, renameSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const AT_ONCE = 2;
const LOOK_MS = 500;
const PATIENCE_MS = 180_000;
/** One batch in this long, at most. */
const BATCH_MS = 20_000;

/** Takes tasks from spec to merge, some by way of a failed gate, and then checks that the base has each one's work. */
export async function mergeTasks({ crew, random, box, git, isOver }) {
  const turns = {};
  const work = new Map();
  do {
    const nextBatch = performance.now() + BATCH_MS;
    const batch = [];
    while (batch.length < AT_ONCE) {
      const file = `${work.size}.txt`;
      const { id } = JSON.parse(await crew.run('spec', `Write ${file}`, '--files', file, '--json'));
      const texts = [...(random.chance(0.3) ? ['bad'] : []), `work of ${id}`];
      turns[`task-${id}`] = texts.map((text) => `echo ${text} > ${file} && crew done`);
      turns[`review-${id}.1`] = [`crew verdict ${id} pass`];
      renameSync(box.write('agents/next.json', JSON.stringify(turns)), box.path('agents/turns.json'));
      await crew.run('approve', id, '--yes');
      work.set(file, texts.at(-1));
      batch.push(id);
    }
    await crew.run('run', ...batch);
    for (const id of batch) {
      await readyToMerge(crew, id);
      await crew.run('close', id, '--yes');
    }
    while (performance.now() < nextBatch && !isOver()) await sleep(LOOK_MS);
  } while (!isOver());

  for (const [file, text] of work) {
    assert.equal(await git('show', `main:${file}`), `${text}\n`);
    assert.equal(readFileSync(`${box.cwd}/${file}`, 'utf8'), `${text}\n`);
  }
  assert.equal((await git('worktree', 'list')).trim().split('\n').length, 1, 'A worktree was left behind.');
  return `${work.size} tasks were merged with their work`;
}

async function readyToMerge(crew, id) {
  const deadline = performance.now() + PATIENCE_MS;
  while (JSON.parse(await crew.run('card', id, '--json')).waitsFor !== 'merge') {
    if (performance.now() > deadline) throw new Error(`Task ${id} is stuck.\n${await crew.run('board')}`);
    await sleep(LOOK_MS);
  }
}
