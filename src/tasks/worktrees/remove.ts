// Removes worktrees without losing uncommitted work.
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { commitOf, git, gitPaths, stageAll, tryGit } from '../../base/git.ts';
import { type Checkout, checkoutsOf, markedTask } from '../../project/checkouts.ts';
import { commitTree } from '../commits/commit.ts';
import type { Repository, Task } from '../task.ts';
import { discardIgnoredFolders } from './ignored.ts';
import { forgetLocalSettings, removeLocalSettings } from './local-settings.ts';
import { SAVED_REFS, setIgnoredAside } from './saves.ts';
import { withWorktrees } from './worktree.ts';

/** A checkout's files as a tree, ignored ones aside. Neither its index nor its branch is touched. */
export function treeOf({ dir, gitDir }: Checkout, more?: Record<string, string>): { tree: string; isWhole: boolean } {
  const env = { ...more, GIT_INDEX_FILE: join(gitDir, `crew-index-${process.pid}`) };
  try {
    // A copy, because with a fresh index git would read every file again. git uses the index's time to decide which
    // files to check.
    if (existsSync(join(gitDir, 'index')))
      cpSync(join(gitDir, 'index'), env.GIT_INDEX_FILE, { preserveTimestamps: true });
    const isAdded = stageAll(dir, { env });
    // What is in another repository inside it cannot be saved in this one.
    const hasRepository = gitPaths(dir, ['ls-files', '--stage', '-z'], { env }).some(
      (entry) => entry.startsWith('160000 ') && existsSync(join(dir, entry.split('\t')[1]!, '.git')),
    );
    return { tree: git(dir, ['write-tree'], { env }), isWhole: isAdded && !hasRepository };
  } finally {
    rmSync(env.GIT_INDEX_FILE, { force: true });
  }
}

/**
 * Whether some files are marked assume-unchanged or skip-worktree. git would not see their edits, so could not save
 * them.
 */
export function hidesEdits(dir: string): boolean {
  return gitPaths(dir, ['ls-files', '-v', '-z']).some(
    (entry) => /^[a-zS]/.test(entry) && existsSync(join(dir, entry.slice(2))),
  );
}

/** Removes a worktree. Whatever is not on its branch is first saved: under a ref, or in a folder if git ignores it. */
export async function removeWorktree(
  repository: Repository,
  checkout: Checkout,
  label: string,
  branch: string,
): Promise<{ saved?: string; ignored?: string; kept?: string }> {
  const { project } = repository;
  const { dir } = checkout;
  const { tree, isWhole } = treeOf(checkout);
  // git would refuse a locked worktree too, but only after its ignored files had been moved.
  if (!isWhole || hidesEdits(dir) || existsSync(join(checkout.gitDir, 'locked'))) return { kept: dir };
  const committed = git(dir, ['rev-parse', 'HEAD^{tree}']);
  // With conflicts there is no staged tree, and both sides are in commits.
  const index = tryGit(dir, ['write-tree']);
  const staged = index.ok ? index.out : committed;
  const isLoose = commitOf(dir, 'HEAD') !== commitOf(dir, `refs/heads/${branch}`);
  const name = `${label}-${Date.now()}`;
  const saved = tree !== committed || staged !== committed || isLoose ? SAVED_REFS + name : undefined;
  if (saved) {
    const commit = (content: string, parent: string, kind: string) =>
      commitTree(dir, content, [parent], `${kind} work on ${branch}`);
    try {
      const parent = staged === committed || staged === tree ? 'HEAD' : await commit(staged, 'HEAD', 'Staged');
      git(dir, ['update-ref', saved, await commit(tree, parent, 'Unfinished')]);
    } catch {
      // The commit may have failed because the person's signing key is locked.
      return { kept: dir };
    }
  }
  removeLocalSettings(checkout);
  const ignored = setIgnoredAside(project, checkout, name);
  discardIgnoredFolders(project, dir);
  if (!tryGit(project.root, ['worktree', 'remove', '--force', dir]).ok) return { saved, ignored, kept: dir };
  forgetLocalSettings(project, checkout);
  return { saved, ignored };
}

/** Removes a task's worktree. Returns a sentence about anything that had to be kept. */
export async function cleanUp(task: Task): Promise<string> {
  const { project, id, terms } = task;
  const { saved, ignored, kept } = await withWorktrees(project, async (): ReturnType<typeof removeWorktree> => {
    const checkout = checkoutsOf(project).find((each) => each.dir !== project.root && markedTask(each) === id);
    return checkout ? removeWorktree(task, checkout, id, terms.branch) : {};
  });
  return [
    saved && `Uncommitted work is saved as ${saved}.`,
    ignored && `Its ignored files are saved in ${ignored}.`,
    kept && `${kept} could not be removed safely, and is left as it is.`,
  ]
    .filter(Boolean)
    .join(' ');
}
