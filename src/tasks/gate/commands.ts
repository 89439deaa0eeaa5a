import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { quote } from 'shlex';
import { namesIn } from '../../base/files.ts';
import { withoutGitContext } from '../../base/git-async.ts';
import { ENV_FILE, secretsIn } from '../../base/secrets.ts';
import { runShell, type ShellOptions } from '../../base/shell.ts';
import { checkoutsOf } from '../../project/checkouts.ts';
import { Checkouts, pythonHelper, withOwnSearchPaths, withOwnSources } from '../../project/own-code/environment.ts';
import { withOwnLinks } from '../../project/own-code/links.ts';
import type { TaskRecord } from '../../protocol/tasks.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { Repository } from '../task.ts';
import { commandsOf, requireAccepted } from '../trust.ts';
import { includedFiles } from '../worktrees/worktree.ts';

export type Progress = (text: string) => void;

export interface GateResult {
  ok: boolean;
  /** The evidence, or what to mend. */
  output: string;
}

export type Work = Repository & { record?: Pick<TaskRecord, 'port' | 'approved'> };

/** These install into the active virtual environment if there is one, and would point the person's at a worktree. */
const MANAGES_ENVIRONMENT = /\b(poetry|pdm|pipenv|uv) /;

/**
 * Runs commands that the person has accepted, in turn, up to the first that fails. The output is the last one's, with a
 * line for each that passed before it.
 */
export async function runCommands(
  work: Work,
  commands: string[],
  cwd: string,
  progress?: Progress,
): Promise<GateResult> {
  requireAccepted(
    work.project,
    commands.filter((command) => !commandsOf(work.record?.approved).includes(command)),
  );
  if (commands.length === 0) return { ok: true, output: '' };
  const options = await shellOptions(work, cwd, commands);
  let output = '';
  let passed = '';
  for (const command of commands) {
    progress?.(`$ ${command}\n`);
    // A command that sets its own search path would drop crew's part of it.
    const script = command.replace(
      /(?<=^|[\s;(])PYTHONPATH=/g,
      (found) => `${found}${quote(pythonHelper())}${delimiter}`,
    );
    const { ok, report, exitCode } = await runShell(script, { ...options, label: command, onOutput: progress });
    if (!ok) return { ok, output: exitCode === 127 ? `${report} A program that it names was not found.` : report };
    output = `${report}${passed}`;
    passed += `\n${report.slice(report.lastIndexOf('\n`') + 1)}`;
  }
  return { ok: true, output };
}

/** How anything of the repository's is run in a checkout: on that checkout's own code, and with secrets masked. */
export async function shellOptions(work: Work, cwd: string, commands: string[] = []): Promise<ShellOptions> {
  const { project, config, record } = work;
  const inherited = { ...withoutGitContext(process.env), ...(record?.port && { CREW_PORT: String(record.port) }) };
  const envFiles = [...namesIn(cwd), ...namesIn(project.root), ...includedFiles(project)].filter(
    (path) => ENV_FILE.test(path) && !/\.(example|sample|template|dist)$/i.test(path),
  );
  return {
    cwd,
    env: cwd === project.root ? inherited : await worktreeEnvironment(work, cwd, inherited, commands),
    secrets: secretsIn(inherited, [
      ...new Set(envFiles.flatMap((path) => [join(cwd, path), join(project.root, path)])),
    ]),
    timeoutSeconds: config.commandTimeoutSeconds,
  };
}

async function worktreeEnvironment({ project }: Work, dir: string, inherited: Environment, commands: string[]) {
  const env = { ...inherited };
  const { gitDir } = checkoutsOf(project).find((checkout) => checkout.dir === dir)!;
  if (commands.some((command) => MANAGES_ENVIRONMENT.test(command))) env.VIRTUAL_ENV = undefined;
  else if (!env.VIRTUAL_ENV && !commands.some((command) => /\bpip3? install\b/.test(command))) {
    // The project's packages are there, whether or not the person has activated it.
    const venv = ['.venv', 'venv']
      .map((name) => join(project.root, name))
      .find((path) => existsSync(join(path, 'pyvenv.cfg')));
    if (venv) env.PATH = [join(venv, 'bin'), env.PATH].join(delimiter);
  }
  // In a folder that checkouts share, Cargo takes one checkout's build for another's (rust-lang/cargo#12516).
  env.CARGO_TARGET_DIR &&= join(gitDir, 'crew-cargo');
  const checkouts = new Checkouts(project, dir);
  return withOwnLinks(checkouts, gitDir, await withOwnSearchPaths(checkouts, await withOwnSources(checkouts, env)));
}
