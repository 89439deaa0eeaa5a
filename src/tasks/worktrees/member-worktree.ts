import { checkName } from '../../crew/names.ts';
import { branchIn, checkoutsOf } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import { prepareWorktree } from '../dispatch.ts';
import type { Progress } from '../gate/commands.ts';
import type { Repository } from '../task.ts';
import { requireTrusted } from '../trust.ts';
import { baseOf } from './base.ts';
import { pruneMergedBranch } from './prune.ts';
import { freePort } from './worktree.ts';

/** Makes and prepares a worktree for a member that has no task, on a branch with the member's name. */
export async function prepareMemberWorktree(repository: Repository, name: string, progress?: Progress) {
  const { config, project } = repository;
  checkName(name);
  const label = name.toLowerCase();
  // A repository that has no configuration starts from whatever its main checkout has.
  const base = config.project
    ? baseOf(config)
    : { base: branchIn(checkoutsOf(project)[0]!.gitDir) ?? config.baseBranch };
  // Checked first, so that a refusal leaves no worktree behind.
  requireTrusted(project, config.prepare);
  const branch = config.branchPrefix + label;
  await pruneMergedBranch(repository, branch);
  const port = await freePort();
  const wanted = { ...base, branch, label, prepare: config.prepare };
  const { dir, ok, output } = await prepareWorktree({ project, config, record: { port } }, wanted, progress);
  if (!ok) throw new CrewError(`${dir} could not be prepared. ${output}`, 'failed');
  return { dir, port };
}
