import { delimiter, join } from 'node:path';
import { quote } from 'shlex';
import { namesIn } from '../../base/files.ts';
import { withoutGitContext } from '../../base/git-async.ts';
import { mayHoldSecrets, secretsIn } from '../../base/secrets.ts';
import { runShell, type ShellOptions } from '../../base/shell.ts';
import { checkoutsOf } from '../../project/checkouts.ts';
import { Checkouts, pythonHelper, withOwnSearchPaths, withOwnSources } from '../../project/own-code/environment.ts';
import { withOwnLinks } from '../../project/own-code/links.ts';
import type { Project } from '../../project/project.ts';
import type { TaskRecord } from '../../protocol/tasks.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { Repository } from '../task.ts';
import { commandsOf, requireAccepted } from '../trust.ts';
import { includedFiles } from '../worktrees/worktree.ts';
import { withMainVenv, withOwnVenv } from './python-environment.ts';
import { keepingHooks, withoutHookInstalls } from './shared-hooks.ts';

export type Progress = (text: string) => void;

export interface GateResult {
  ok: boolean;
  /** The evidence, or what to mend. */
  output: string;
}

export type Work = Repository & { record?: Pick<TaskRecord, 'port' | 'approved'> };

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
  const { project } = work;
  const options = await shellOptions(work, cwd, commands);
  if (cwd === project.root) return runInTurn(commands, options, progress);
  const checkout = checkoutAt(project, cwd);
  const env = withoutHookInstalls(project, checkout, options.env!);
  return keepingHooks(project, checkout, () => runInTurn(commands, { ...options, env }, progress));
}

async function runInTurn(commands: string[], options: ShellOptions, progress?: Progress): Promise<GateResult> {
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
    if (!ok) return { ok, output: report + adviceOn(report, exitCode) };
    output = `${report}${passed}`;
    passed += `\n${report.slice(report.lastIndexOf('\n`') + 1)}`;
  }
  return { ok: true, output };
}

function adviceOn(report: string, exitCode: number | null): string {
  if (exitCode === 127) return ' A program that it names was not found.';
  return report.includes('Could not find an activated virtualenv')
    ? ' In a worktree, pip may not change your Python. Put the pip install in prepare itself, and crew gives it an environment.'
    : '';
}

/** How anything of the repository's is run in a checkout: on that checkout's own code, and with secrets masked. */
export async function shellOptions(work: Work, cwd: string, commands: string[] = []): Promise<ShellOptions> {
  const { project, config, record } = work;
  const inherited = { ...withoutGitContext(process.env), ...(record?.port && { CREW_PORT: String(record.port) }) };
  const files = [...namesIn(cwd), ...namesIn(project.root), ...includedFiles(project)].filter(mayHoldSecrets);
  return {
    cwd,
    env: cwd === project.root ? inherited : await worktreeEnvironment(work, cwd, inherited, commands),
    secrets: secretsIn(inherited, [...new Set(files.flatMap((path) => [join(cwd, path), join(project.root, path)]))]),
    timeoutSeconds: config.commandTimeoutSeconds,
  };
}

async function worktreeEnvironment({ project }: Work, dir: string, inherited: Environment, commands: string[]) {
  const checkout = checkoutAt(project, dir);
  const { gitDir } = checkout;
  const env = { ...withMainVenv(project.root, inherited, commands) };
  // In a folder that checkouts share, Cargo takes one checkout's build for another's (rust-lang/cargo#12516).
  env.CARGO_TARGET_DIR &&= join(gitDir, 'crew-cargo');
  const checkouts = new Checkouts(project, dir);
  const withOwnPaths = await withOwnSearchPaths(checkouts, await withOwnSources(checkouts, env));
  return withOwnVenv(checkout, withOwnLinks(checkouts, gitDir, withOwnPaths), commands);
}

const checkoutAt = (project: Project, dir: string) => checkoutsOf(project).find((each) => each.dir === dir)!;
