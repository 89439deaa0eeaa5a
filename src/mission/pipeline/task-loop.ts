// Joins a pipeline to the task loop. A pipeline's code is an ordinary task: approved, gated, reviewed and merged.

import { gitAsync } from '../../base/git-async.ts';
import { matchesEntry } from '../../base/glob.ts';
import { TITLE } from '../../base/markdown.ts';
import { findCheckout, type Project } from '../../project/project.ts';
import { visibleDiff } from '../../protocol/diff.ts';
import { CrewError } from '../../protocol/errors.ts';
import { fitDiff } from '../../protocol/fit-diff.ts';
import { RUNNER } from '../../protocol/members.ts';
import { isFinished } from '../../protocol/tasks.ts';
import { oneLine, summarize } from '../../protocol/text.ts';
import type { TaskContext } from '../../tasks/commands/shared/context.ts';
import { requireVerify } from '../../tasks/gate/checks.ts';
import { newSpec } from '../../tasks/new-spec.ts';
import { MAX_DIFF_LENGTH } from '../../tasks/runner/briefs.ts';
import { recordVerdict, sendBack } from '../../tasks/steps.ts';
import { isBookkeeping, openRepository, type Task } from '../../tasks/task.ts';
import { advance } from '../../tasks/transitions.ts';
import { baseOf, baseRefs } from '../../tasks/worktrees/base.ts';
import { mendBrief } from './briefs.ts';
import { uncommittedIn } from './checkout-watch.ts';
import { Documents } from './documents.ts';
import { begin, beginChecks, filesOf } from './progress.ts';
import { bodyOf } from './read-fields.ts';
import { buildAt, failedStages, memberName, type Run, titleOf } from './run.ts';

export const PIPELINE_JOBS = { draft: draftTask };

export function requireTaskLoop(project: Project): void {
  if (!findCheckout(project.root))
    throw new CrewError(
      `Changing code needs a git repository, and ${project.root} is not in one. Run git init and crew init there.`,
    );
  requireVerify({ terms: openRepository(project).config });
}

/** Drafts the task from the first stage's document and the files that the stages have named. Returns the task's id. */
async function draftTask({ run }: { run: Run }, { project }: TaskContext): Promise<string> {
  requireTaskLoop(project);
  const repository = openRepository(project);
  const files = filesOf(run);
  const isNamed = (path: string) => files.some((entry) => matchesEntry(entry, path));
  const dirty = (await uncommittedIn(run.cwd, project)).filter(isNamed);
  if (dirty.length > 0)
    throw new CrewError(
      `Its code would be built on commits, but you have uncommitted changes to ${summarize(dirty)}. Commit them, then let it proceed.`,
    );
  // The stages may have read a branch that is not merged yet. The task then starts from that branch.
  const fork = await forkOf(run, project);
  const names = await gitAsync(run.cwd, ['diff', '--name-only', '--no-renames', '--no-relative', '-z', fork, 'HEAD']);
  const ahead = names.split('\0').filter((path) => path && !isBookkeeping(repository.config, path));
  const isOnBranch = ahead.some(isNamed);
  const [first, ...others] = run.steps.slice(0, buildAt(run)).filter((_, at) => run.results[at]);
  const plan = new Documents(project, run).read(first!.document);
  if (plan === undefined)
    throw new CrewError(
      `${run.folder}/${first!.document} is gone. Put it back and let the pipeline proceed, or abandon it.`,
    );
  const text = bodyOf(plan).replace(TITLE, '');
  const sources = `From ${[first!, ...others].map(({ document }) => document).join(', ')} in ${run.folder}/.`;
  const body = `## Request\n\n${run.request}\n\n${sources}${isOnBranch ? ` It includes the commits of ${run.cwd} that are not merged yet.` : ''}\n\n${text}`;
  const title = oneLine(run.request, 72).replace(/^./u, (letter) => letter.toUpperCase());
  const allowed = new Set(isOnBranch ? [...files, ...ahead] : files);
  const task = await newSpec(repository, { title, body, files: [...allowed] });
  if (isOnBranch) await gitAsync(run.cwd, ['branch', '--', task.terms.branch, 'HEAD']);
  return task.id;
}

/** Brings a pipeline and its task into step: returns the pipeline's next state, or gives the task its verdict. */
export function followTask(run: Run, task: Task | undefined, documents: Documents): Run {
  if (!task || task.record.isDropped) return { ...run, halt: undefined, ended: `task ${run.task} was dropped` };
  const { id, record } = task;
  if (record.merged || isFinished(record.status))
    return { ...run, halt: undefined, ended: `task ${id} has passed the gate and its review` };
  if (record.status === 'approved' && record.approved && !record.crewing)
    advance(task, 'queue', RUNNER.name, { crewing: run.crewing });
  const isInReview = record.status === 'review';
  const isSameRound = isInReview && record.rounds === run.round;
  // The person has sent the task back, or changed its terms, in the middle of the checks.
  if (run.at > buildAt(run) && !isSameRound) return begin(run, buildAt(run));
  if (isSameRound && run.mend) failRound(run, task, documents);
  else if (isSameRound && run.at === run.steps.length) passRound(run, task);
  else if (isInReview && run.at === buildAt(run) && run.results[run.at]) return beginChecks(run, record.rounds);
  return run;
}

/** The diff of the checkout where the pipeline began: since the base branch, or else of the last commit. */
export async function changesAt(run: Run, project: Project): Promise<string> {
  const git = (...args: string[]) => gitAsync(run.cwd, args);
  const flags = ['--no-color', '--no-ext-diff', '--no-textconv'];
  const fresh = (await git('ls-files', '-z', '--others', '--exclude-standard'))
    .split('\0')
    .filter((path) => path && !path.startsWith('.claude/'));
  const changes = await git('diff', ...flags, await forkOf(run, project), '--');
  const diff = changes || fresh.length > 0 ? changes : await git('show', '--first-parent', ...flags, 'HEAD', '--');
  const shown = fitDiff(visibleDiff(diff), MAX_DIFF_LENGTH);
  return `# The changes\n\n${fresh.length > 0 ? `New files, which you must read yourself: ${summarize(fresh)}\n\n` : ''}${shown}`;
}

async function forkOf({ cwd }: Run, project: Project): Promise<string> {
  for (const ref of baseRefs(baseOf(openRepository(project).config))) {
    const fork = await gitAsync(cwd, ['merge-base', ref, 'HEAD']).catch(() => undefined);
    if (fork) return fork.trim();
  }
  return 'HEAD';
}

function failRound(run: Run, task: Task, documents: Documents): void {
  const { step, limit } = run.mend!;
  const feedback = mendBrief(run, step, documents);
  const failed = run.steps[step]!;
  const reason = `${titleOf(failed)} still fails it, and ${limit}; see ${run.folder}/${failed.document}`;
  if (limit) recordVerdict(task, 'blocked', reason, memberName(run, step), feedback);
  else sendBack(task, feedback, memberName(run, step));
}

function passRound(run: Run, task: Task): void {
  const checks = run.steps.flatMap((step, at) =>
    at > buildAt(run) && run.results[at]?.label ? `${titleOf(step)}: ${run.results[at]!.label}` : [],
  );
  const reviewAt = run.steps.findIndex(({ isReview }) => isReview);
  const failed = failedStages(run).map((persona) => `✗ Not passed by ${persona}.`);
  const summary = [...failed, `${checks.join(', ')}. See crew runs ${run.id}.`, ...run.notes].join('\n');
  recordVerdict(task, 'pass', summary, memberName(run, reviewAt));
}
