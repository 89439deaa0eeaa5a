// Notices what a stage changes in the person's own checkout, where stages work before there is a task and no gate runs.
// crew refuses such a stage's edits, but a program that the stage starts can still write.
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { gitAsync } from '../../base/git-async.ts';
import { findCheckout, type Project } from '../../project/project.ts';
import { summarize } from '../../protocol/text.ts';
import { isBookkeeping, openRepository } from '../../tasks/task.ts';
import { isCheck, type Pipeline, presentStep, titleOf } from './pipeline.ts';

type Watch = NonNullable<Pipeline['watch']>;

export function needsWatching(pipeline: Pipeline): boolean {
  return !pipeline.ended && pipeline.steps[pipeline.at]?.access === 'run' && !isCheck(pipeline);
}

/** The pipeline's watch, with the present stage added. Undefined outside git. */
export async function watchFor(pipeline: Pipeline, project: Project): Promise<Watch | undefined> {
  const dir = findCheckout(pipeline.cwd)?.dir;
  if (!dir) return undefined;
  const { before, stages } = pipeline.watch ?? { before: await snapshotOf(dir, project), stages: [] };
  return { dir, before, stages: [...new Set([...stages, titleOf(presentStep(pipeline))])] };
}

/** A note for the person if anything has changed. The edit may be the person's own, so the pipeline goes on. */
export async function changesSince({ dir, before, stages }: Watch, project: Project): Promise<string | undefined> {
  const now = await snapshotOf(dir, project);
  const changed = Object.keys({ ...before, ...now }).filter((path) => before[path] !== now[path]);
  if (changed.length === 0) return undefined;
  return `While ${stages.join(' and ')} could run commands, these changed in ${dir}: ${summarize(changed.sort())}. If that was not you, look at them with git status.`;
}

/** The files of a checkout that differ from its commit, without crew's own bookkeeping. */
export async function uncommittedIn(dir: string, project: Project): Promise<string[]> {
  const { config } = openRepository(project);
  const status = await gitAsync(dir, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
  const paths = status.split('\0').map((entry) => entry.slice(3));
  return paths.filter((path) => path && !isBookkeeping(config, path));
}

/** The checkout's commit, and the size and time of each uncommitted file. */
async function snapshotOf(dir: string, project: Project): Promise<Watch['before']> {
  const paths = await uncommittedIn(dir, project);
  const describe = async (path: string) => {
    const stats = await lstat(join(dir, path)).catch(() => undefined);
    return [path, stats ? `${stats.size} ${stats.mtimeMs}` : 'deleted'];
  };
  const files = await Promise.all(paths.map(describe));
  // A new repository has no commit.
  return { ...Object.fromEntries(files), HEAD: await gitAsync(dir, ['rev-parse', 'HEAD']).catch(() => '') };
}
