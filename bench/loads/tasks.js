import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SOURCE_FILES = 500;
const GOAL = 'The results are ranked by how often they hold the words of the query.\n'.repeat(20);

/** Makes the session's folder a repository with source files and draft tasks, each of which may change one file. */
export async function taskRepository({ sandbox, driver }, { tasks, verify = 'true' }) {
  const git = (...args) => sandbox.run(['git', ...args]);
  const write = (path, text, dir = sandbox.cwd) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  };
  write('.gitconfig', '[user]\nname = Bench\nemail = bench@example.invalid\n', sandbox.env.HOME);
  write('.claude/crew.config.json', JSON.stringify({ project: 'work', verify }));
  for (let number = 1; number <= SOURCE_FILES; number++) write(`src/${number}.js`, `export const n = ${number};\n`);
  for (let number = 1; number <= tasks; number++) {
    const id = String(number).padStart(3, '0');
    const spec = `---\nid: ${id}\nstatus: draft\nfiles:\n  - src/${number}.js\n---\n# Task ${id}\n\n## Goal\n\n${GOAL}`;
    write(`.claude/tasks/${id}-task.md`, spec);
  }
  await git('init', '--quiet', '--initial-branch=main');
  await git('add', '.');
  await git('commit', '--quiet', '--message=First');

  const change = async (number, dir) => {
    write(`src/${number}.js`, `export const n = ${Math.random()};\n`, dir);
    await git('-C', dir, 'commit', '--quiet', '--all', '--message=Change');
  };
  return {
    git,
    change,
    /** Starts a task and commits a change in its worktree, which it returns. */
    async start(number) {
      await driver.run('approve', String(number), '--yes');
      const [{ worktree }] = JSON.parse(await driver.run('run', String(number), '--no-agent', '--json'));
      await change(number, worktree);
      return worktree;
    },
  };
}
