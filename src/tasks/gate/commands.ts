import { delimiter, join } from 'node:path';
import { join as joinWords, quote } from 'shlex';
import { namesIn } from '../../base/files.ts';
import { withoutGitContext } from '../../base/git-async.ts';
import { mayHoldSecrets, secretsIn } from '../../base/secrets.ts';
import { runShell, type ShellOptions } from '../../base/shell.ts';
import { checkoutsOf } from '../../project/checkouts.ts';
import { Checkouts, pythonHelper, withOwnSearchPaths, withOwnSources } from '../../project/own-code/environment.ts';
import { withOwnLinks } from '../../project/own-code/links.ts';
import type { Project } from '../../project/project.ts';
import { describeRefusal } from '../../project/sandbox/refusals.ts';
import type { TaskRecord } from '../../protocol/tasks.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { Repository } from '../task.ts';
import { commandsOf, requireTrusted } from '../trust.ts';
import { includedFiles } from '../worktrees/worktree.ts';
import { withMainVenv, withOwnVenv } from './python-environment.ts';
import { type Confinement, withSandbox } from './sandbox.ts';
import { keepingHooks, withoutHookInstalls } from './shared-hooks.ts';

export type Progress = (text: string) => void;

export interface GateResult {
  ok: boolean;
  /** What the commands printed, or why the gate failed. */
  output: string;
  /** What the sandbox refused a failed command, as `crew allow` would take it. */
  refused?: string[];
}

/** A task, or a repository alone for commands that belong to no task. */
export type RunContext = Repository & { record?: Pick<TaskRecord, 'port' | 'approved' | 'isUnconfined'> };

/**
 * Runs trusted commands in order in a sandbox, and stops at the first failure. After a pass, the output is the last command's, plus
 * one line for each earlier command.
 */
export async function runCommands(
  context: RunContext,
  commands: string[],
  cwd: string,
  progress?: Progress,
  confine = withSandbox,
): Promise<GateResult> {
  const unapproved = commands.filter((command) => !commandsOf(context.record?.approved).includes(command));
  requireTrusted(context.project, unapproved);
  if (commands.length === 0) return { ok: true, output: '' };
  const { project } = context;
  const options = await shellOptions(context, cwd, commands);
  const checkout = cwd === project.root ? undefined : checkoutAt(project, cwd);
  const env = checkout ? withoutHookInstalls(project, checkout, options.env!) : options.env!;
  return confine(context, cwd, { env }, (confinement) => {
    const run = () => runInTurn(commands, { ...options, env }, confinement, progress);
    return checkout && !confinement ? keepingHooks(project, checkout, run) : run();
  });
}

/** For `runCommands`, where the commands run reviewed code and need the person's logins. */
export const UNCONFINED: typeof withSandbox = (_context, _dir, _options, work) => work();

async function runInTurn(
  commands: string[],
  options: ShellOptions,
  confinement: Confinement | undefined,
  progress?: Progress,
): Promise<GateResult> {
  let output = '';
  let passed = '';
  for (const command of commands) {
    progress?.(`$ ${command}\n`);
    // A command that sets its own search path would drop crew's part of it.
    const script = command.replace(/(?<=^|[\s;(])PYTHONPATH=/g, (found) => found + quote(pythonHelper()) + delimiter);
    const line = confinement ? joinWords([confinement.run, '/bin/sh', '-c', script]) : script;
    const { ok, report, exitCode } = await runShell(line, { ...options, label: command, onOutput: progress });
    const refusal = confinement?.refusalIn(report);
    if (!ok) {
      const output = [refusal && describeRefusal(refusal), report + adviceOn(report, exitCode)].filter(Boolean);
      return { ok, output: output.join('\n'), ...(refusal?.entries[0] && { refused: refusal.entries }) };
    }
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

/**
 * The options for any of the repository's commands in a checkout: they use that checkout's own code, and secrets are
 * masked.
 */
export async function shellOptions(context: RunContext, cwd: string, commands: string[] = []): Promise<ShellOptions> {
  const { project, config, record } = context;
  const inherited = { ...withoutGitContext(process.env), ...(record?.port && { CREW_PORT: String(record.port) }) };
  const files = [...namesIn(cwd), ...namesIn(project.root), ...includedFiles(project)].filter(mayHoldSecrets);
  return {
    cwd,
    env: cwd === project.root ? inherited : await worktreeEnvironment(context, cwd, inherited, commands),
    secrets: secretsIn(inherited, [...new Set(files.flatMap((path) => [join(cwd, path), join(project.root, path)]))]),
    timeoutSeconds: config.commandTimeoutSeconds,
  };
}

async function worktreeEnvironment({ project }: RunContext, dir: string, inherited: Environment, commands: string[]) {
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
