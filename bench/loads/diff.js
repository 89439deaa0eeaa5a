import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { echoPane } from './panes.js';
import { taskRepository } from './tasks.js';

export const DIFF_LINES = 50_000;
const FILE_LINES = 500;

/** A character for each line of a file, which no other line on the screen has. */
export const markerOf = (line) => String.fromCodePoint(0x400 + (line % 100));

/**
 * Opens the card of a task whose diff has so many changed lines of TypeScript. Its first file is new, and in each of
 * the others, every second run of five lines is rewritten.
 */
export async function openBigCard(session, lineCount = DIFF_LINES) {
  const { sandbox, driver } = session;
  const { git } = await taskRepository(session, { tasks: 1 });
  const commit = async (dir, first, isChanged) => {
    mkdirSync(join(dir, 'lib'), { recursive: true });
    for (let file = first; file < lineCount / FILE_LINES; file++) {
      const lines = Array.from({ length: FILE_LINES }, (_, at) => code(file, at + 1, isChanged && at % 10 < 5));
      writeFileSync(join(dir, `lib/${String(file).padStart(4, '0')}.ts`), lines.join(''));
    }
    await git('-C', dir, 'add', 'lib');
    await git('-C', dir, 'commit', '--quiet', '--message=Change');
  };
  await commit(sandbox.cwd, 1, false);
  await driver.run('approve', '1', '--yes');
  const [{ worktree, branch }] = JSON.parse(await driver.run('run', '1', '--no-agent', '--json'));
  await commit(worktree, 0, true);
  await session.open([echoPane('echo')]);
  await timeKey(session.terminal, '\x1b[24~b', '╭', 'the board');
  await timeKey(session.terminal, '\r', '−', 'the card');
  // The rest of the card's frame.
  await sleep(200);
  return { branch };
}

export async function timeKey(terminal, key, marker, what) {
  const shown = terminal.next(marker, what);
  const pressed = performance.now();
  terminal.write(key);
  return (await shown) - pressed;
}

function code(file, line, isChanged) {
  const call = `await ${isChanged ? 'fetch' : 'load'}Item${file}(store, 'item-${line}', { retries: ${line % 7} })`;
  return `${'  '.repeat(line % 4)}const ${markerOf(line)}${line}: Result<number> = ${call}; // step ${line}\n`;
}
