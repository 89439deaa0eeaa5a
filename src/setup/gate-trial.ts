// Tries a gate where it will run, in a fresh worktree, and shows that it can fail.

import { rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gitPaths } from '../base/git.ts';
import { isWithin, resolveLinks } from '../base/inside.ts';
import { withLock } from '../base/lock.ts';
import type { Proposal } from '../project/gate-proposal/propose.ts';
import { entriesOf, withEntries } from '../project/sandbox/access.ts';
import { CrewError } from '../protocol/errors.ts';
import { requireOwnCode } from '../tasks/gate/checks.ts';
import { type Progress, runCommands } from '../tasks/gate/commands.ts';
import { isSourceFile } from '../tasks/gate/gate-changes.ts';
import { withScratch } from '../tasks/merge/scratch.ts';
import type { Repository } from '../tasks/task.ts';
import { accept, sandboxItem } from '../tasks/trust.ts';
import { copyIncluded } from '../tasks/worktrees/worktree.ts';
import type { Setup } from './sections.ts';

/** A syntax error in every language. */
const SPOILT = ')]} crew spoilt this file to see whether the tests notice "\n';
/** Files with such names run the tests. Spoiling them would fail even a gate that never loads the project's code. */
const RUNS_TESTS = /test|check|verify/i;
const SHOWN_LINES = 15;

export interface Trial {
  gate: Proposal;
  /**
   * A `sound` gate fails with spoilt sources, and a `blind` gate still passes. `unproven` means that there were no
   * sources to spoil, and `unprepared` that `prepare` failed.
   */
  outcome: 'sound' | 'unproven' | 'blind' | 'failed' | 'unprepared';
  /** Why it failed. */
  output: string;
  /** What the sandbox refused it, if it failed. */
  refused?: string[];
  /** The files that the gate changed or left behind, and that git does not ignore. */
  dirtyFiles: string[];
}

/** Tries gates in turn until one is sound and leaves no files behind. The person must already trust their commands. */
export async function tryGates(
  repository: Repository,
  gates: Proposal[],
  { progress, mayAllow }: Pick<Setup, 'progress' | 'mayAllow'>,
): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (const gate of gates) {
    const hasSameInstall = (other: Proposal) => other.prepare.join('\n') === gate.prepare.join('\n');
    if (trials.some((trial) => trial.outcome === 'unprepared' && hasSameInstall(trial.gate))) continue;
    const last = trials.at(-1);
    // The final report shows only the last failure, so earlier failures are shown here.
    if (last && !hasPassed(last)) progress(`${endOfFailure(last)}\n`);
    const tryOnce = () =>
      withLock(repository.project.stateDir, 'landing', () =>
        withScratch({ ...repository, terms: { base: repository.config.baseBranch } }, async (open) =>
          tryGate(repository, gate, (await open()).dir, progress),
        ),
      );
    let trial = await tryOnce();
    while (await allowNeeds(repository, trial, mayAllow)) trial = await tryOnce();
    trials.push(trial);
    if (['sound', 'unproven'].includes(trial.outcome) && trial.dirtyFiles.length === 0) break;
  }
  return trials;
}

/** Whether the person has allowed more. It is put in the repository's configuration, which is not saved here. */
async function allowNeeds({ project, config }: Repository, { refused = [] }: Trial, mayAllow: Setup['mayAllow']) {
  const access = config.sandbox;
  const needs = access ? refused.filter((entry) => !entriesOf(access).includes(entry)) : [];
  if (!access || needs.length === 0 || !(await mayAllow(needs))) return false;
  accept(project, needs.map(sandboxItem));
  config.sandbox = withEntries(access, needs);
  return true;
}

/** Undefined when none passed. */
export function bestOf(trials: Trial[]): Trial | undefined {
  const rank = ({ outcome, dirtyFiles }: Trial) => 2 * Number(outcome === 'blind') + Number(dirtyFiles.length > 0);
  return trials.filter(hasPassed).sort((a, b) => rank(a) - rank(b))[0];
}

const hasPassed = ({ outcome }: Trial) => outcome !== 'failed' && outcome !== 'unprepared';

export function endOfFailure({ output }: Trial): string {
  return output.split('\n').slice(-SHOWN_LINES).join('\n').replace(/^/gm, '  ');
}

async function tryGate(repository: Repository, gate: Proposal, dir: string, progress: Progress): Promise<Trial> {
  copyIncluded(repository.project, dir);
  const run = (commands: string[]) => {
    for (const command of commands) progress(`$ ${command}\n`);
    return runCommands(repository, commands, dir);
  };
  const prepared = await run(gate.prepare);
  if (!prepared.ok) return { gate, outcome: 'unprepared', ...prepared, dirtyFiles: [] };
  try {
    await requireOwnCode(repository, dir, [gate.verify]);
  } catch (error) {
    if (!(error instanceof CrewError)) throw error;
    return { gate, outcome: 'failed', output: error.message, dirtyFiles: [] };
  }
  const { ok, output, refused } = await run([gate.verify]);
  if (!ok) return { gate, outcome: 'failed', output, refused, dirtyFiles: [] };
  const status = gitPaths(dir, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal']);
  const dirtyFiles = status.map((entry) => entry.slice(3));
  if (spoilSources(dir) === 0) return { gate, outcome: 'unproven', output, dirtyFiles };
  progress('It passed. Running the tests again with spoilt sources. They must fail now.\n');
  const isBlind = await passesSpoilt(repository, gate, dir);
  progress(isBlind ? 'They still pass, so they prove nothing.\n' : 'They failed, as they should.\n');
  return { gate, outcome: isBlind ? 'blind' : 'sound', output, dirtyFiles };
}

async function passesSpoilt(repository: Repository, { prepare, tests }: Proposal, dir: string): Promise<boolean> {
  for (const command of tests) {
    // The tests may load what `prepare` built or copied, and a real gate runs that first.
    if ((await runCommands(repository, [command, ...prepare, ...(prepare.length ? [command] : [])], dir)).ok)
      return true;
  }
  return false;
}

/** Returns the number of files. */
function spoilSources(dir: string): number {
  const sources = gitPaths(dir, ['ls-files', '-z'])
    .filter((path) => isSourceFile(path) && !RUNS_TESTS.test(basename(path)))
    .map((path) => join(dir, path))
    .filter((path) => isWithin(resolveLinks(dirname(path)), dir));
  for (const path of sources) {
    // Writing to a link, soft or hard, would spoil a file outside the worktree.
    rmSync(path, { force: true, recursive: true });
    writeFileSync(path, SPOILT);
  }
  return sources.length;
}
