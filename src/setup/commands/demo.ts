import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { join as joinWords } from 'shlex';
import { git } from '../../base/git.ts';
import { runProgram } from '../../base/run-program.ts';
import { hasTerminal } from '../../base/stdio.ts';
import { localCommand } from '../../project/local-command.ts';
import type { Words } from '../../protocol/command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { committer } from '../../tasks/commits/commit.ts';
import { NO_HOOKS } from '../../tasks/worktrees/worktree.ts';
import { PROJECT } from '../demo/script.ts';

export default localCommand({
  summary: 'Watch a scripted crew take two tasks through the loop; needs no account',
  topic: 'Setup',
  params: {},
  personOnly: true,

  run: runDemo,
});

/** Makes a scratch repository with two specs, and puts a scripted client in place of a real one. */
function runDemo(): Words {
  if (!hasTerminal()) throw new CrewError('crew demo needs a terminal. With ssh, add -t.');
  const bundled = (name: string) => fileURLToPath(new URL(name, import.meta.url));
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'crew-demo-')));
  const repo = join(base, 'scripted-demo');
  const scripted = {
    command: joinWords([process.execPath, bundled('demo-agent.cjs')]),
    permissions: { 'read-only': '--review' },
  };
  const settings = { forcedClient: 'scripted', reviewClient: 'scripted', clients: { scripted } };
  const files = { ...PROJECT, '../config/crew/settings.json': JSON.stringify(settings) };
  // The demo has its own settings and state, so that it neither reads nor changes the person's.
  const env = {
    ...process.env,
    // If the demo starts inside another crew, these variables name a member that the demo does not have.
    CREW_AGENT: undefined,
    CREW_TOKEN: undefined,
    CREW_TASK: undefined,
    XDG_CONFIG_HOME: join(base, 'config'),
    XDG_STATE_HOME: join(base, 'state'),
    CREW_ROOT: repo,
  };
  const crew = (command: string, stdio: 'inherit' | 'ignore') =>
    runProgram(process.execPath, [bundled('crew.cjs'), command], { cwd: repo, env, stdio: [stdio, stdio, 'pipe'] });
  // A signal would end this process before it has stopped the crew and removed the repository.
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM']) process.on(signal, () => {});
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(repo, path)), { recursive: true });
      writeFileSync(join(repo, path), text);
    }
    git(repo, ['init', '--quiet', '--initial-branch=main']);
    git(repo, ['config', 'commit.gpgSign', 'false']);
    git(repo, ['add', '--all', '--force']);
    git(repo, [...NO_HOOKS, 'commit', '--quiet', '--message', 'Begin'], { env: committer(repo) });
    // The dashboard's last message says that members keep running. That is false here, so only errors are shown.
    const { status, stderr } = crew('dashboard', 'inherit');
    if (status && stderr) throw new CrewError(stderr.replace(/^crew: /, '').trim(), 'unreachable');
    return {
      note: 'The demo has ended, and its scratch repository is gone. In a repository of your own, begin with crew init.',
    };
  } finally {
    crew('stop', 'ignore');
    rmSync(base, { recursive: true, force: true });
  }
}
