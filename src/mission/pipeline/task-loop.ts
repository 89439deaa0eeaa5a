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
import { buildAt, failedStages, memberName, type Pipeline, titleOf } from './pipeline.ts';
import { begin, beginChecks, filesOf } from './progress.ts';
import { bodyOf } from './read-fields.ts';

export const PIPELINE_JOBS = { draft: draftTask };

export function requireTaskLoop(project: Project): void {
  if (!findCheckout(project.root))
    throw new CrewError(
      `Changing code needs a git repository, and ${project.root} is not in one. Run git init and crew init there.`,
    );
  requireVerify({ terms: openRepository(project).config });
}

/** Drafts the task from the first stage's document and the files that the stages have named. Returns the task's id. */
async function draftTask({ pipeline }: { pipeline: Pipeline }, { project }: TaskContext): Promise<string> {
  const { cwd, folder, request, steps, results } = pipeline;
  requireTaskLoop(project);
  const repository = openRepository(project);
  const files = filesOf(pipeline);
  const isNamed = (path: string) => files.some((entry) => matchesEntry(entry, path));
  const dirty = (await uncommittedIn(cwd, project)).filter(isNamed);
  if (dirty.length > 0)
    throw new CrewError(
      `Its code would be built on commits, but you have uncommitted changes to ${summarize(dirty)}. Commit them, then let it proceed.`,
    );
  // The stages may have read a branch that is not merged yet. The task then starts from that branch.
  const fork = await forkOf(pipeline, project);
  const names = await gitAsync(cwd, ['diff', '--name-only', '--no-renames', '--no-relative', '-z', fork, 'HEAD']);
  const ahead = names.split('\0').filter((path) => path && !isBookkeeping(repository.config, path));
  const isOnBranch = ahead.some(isNamed);
  const [first, ...others] = steps.slice(0, buildAt(pipeline)).filter((_, at) => results[at]);
  const plan = new Documents(project, pipeline).read(first!.document);
  if (plan === undefined)
    throw new CrewError(
      `${folder}/${first!.document} is gone. Put it back and let the pipeline proceed, or abandon it.`,
    );
  const text = bodyOf(plan).replace(TITLE, '');
  const sources = `From ${[first!, ...others].map(({ document }) => document).join(', ')} in ${folder}/.`;
  const body = `## Request\n\n${request}\n\n${sources}${isOnBranch ? ` It includes the commits of ${cwd} that are not merged yet.` : ''}\n\n${text}`;
  const title = oneLine(request, 72).replace(/^./u, (letter) => letter.toUpperCase());
  const allowed = new Set(isOnBranch ? [...files, ...ahead] : files);
  const task = await newSpec(repository, { title, body, files: [...allowed] });
  if (isOnBranch) await gitAsync(cwd, ['branch', '--', task.terms.branch, 'HEAD']);
  return task.id;
}

/** Brings a pipeline and its task into step: returns the pipeline's next state, or gives the task its verdict. */
export function followTask(pipeline: Pipeline, task: Task | undefined, documents: Documents): Pipeline {
  if (!task || task.record.isDropped)
    return { ...pipeline, halt: undefined, ended: `task ${pipeline.task} was dropped` };
  const { id, record } = task;
  if (record.merged || isFinished(record.status))
    return { ...pipeline, halt: undefined, ended: `task ${id} has passed the gate and its review` };
  if (record.status === 'approved' && record.approved && !record.crewing)
    advance(task, 'queue', RUNNER.name, { crewing: pipeline.crewing });
  const isInReview = record.status === 'review';
  const isSameRound = isInReview && record.rounds === pipeline.round;
  // The person has sent the task back, or changed its terms, in the middle of the checks.
  if (pipeline.at > buildAt(pipeline) && !isSameRound) return begin(pipeline, buildAt(pipeline));
  if (isSameRound && pipeline.mend) failRound(pipeline, task, documents);
  else if (isSameRound && pipeline.at === pipeline.steps.length) passRound(pipeline, task);
  else if (isInReview && pipeline.at === buildAt(pipeline) && pipeline.results[pipeline.at])
    return beginChecks(pipeline, record.rounds);
  return pipeline;
}

/** The diff of the checkout where the pipeline began: since the base branch, or else of the last commit. */
export async function changesAt(pipeline: Pipeline, project: Project): Promise<string> {
  const git = (...args: string[]) => gitAsync(pipeline.cwd, args);
  const flags = ['--no-color', '--no-ext-diff', '--no-textconv'];
  const fresh = (await git('ls-files', '-z', '--others', '--exclude-standard'))
    .split('\0')
    .filter((path) => path && !path.startsWith('.claude/'));
  const changes = await git('diff', ...flags, await forkOf(pipeline, project), '--');
  const diff = changes || fresh.length > 0 ? changes : await git('show', '--first-parent', ...flags, 'HEAD', '--');
  const shown = fitDiff(visibleDiff(diff), MAX_DIFF_LENGTH);
  return `# The changes\n\n${fresh.length > 0 ? `New files, which you must read yourself: ${summarize(fresh)}\n\n` : ''}${shown}`;
}

async function forkOf({ cwd }: Pipeline, project: Project): Promise<string> {
  for (const ref of baseRefs(baseOf(openRepository(project).config))) {
    const fork = await gitAsync(cwd, ['merge-base', ref, 'HEAD']).catch(() => undefined);
    if (fork) return fork.trim();
  }
  return 'HEAD';
}

function failRound(pipeline: Pipeline, task: Task, documents: Documents): void {
  const { step, limit } = pipeline.mend!;
  const feedback = mendBrief(pipeline, step, documents);
  const failed = pipeline.steps[step]!;
  const reason = `${titleOf(failed)} still fails it, and ${limit}; see ${pipeline.folder}/${failed.document}`;
  if (limit) recordVerdict(task, 'blocked', reason, memberName(pipeline, step), feedback);
  else sendBack(task, feedback, memberName(pipeline, step));
}

function passRound(pipeline: Pipeline, task: Task): void {
  const checks = pipeline.steps.flatMap((step, at) =>
    at > buildAt(pipeline) && pipeline.results[at]?.label ? `${titleOf(step)}: ${pipeline.results[at]!.label}` : [],
  );
  const reviewAt = pipeline.steps.findIndex(({ isReview }) => isReview);
  const failed = failedStages(pipeline).map((persona) => `✗ Not passed by ${persona}.`);
  const summary = [...failed, `${checks.join(', ')}. See crew runs ${pipeline.id}.`, ...pipeline.notes].join('\n');
  recordVerdict(task, 'pass', summary, memberName(pipeline, reviewAt));
}
