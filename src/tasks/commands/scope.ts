import { commitOf } from '../../base/git.ts';
import { CrewError, EXIT } from '../../protocol/errors.ts';
import { name, task } from '../../protocol/params.ts';
import { lines } from '../../protocol/table.ts';
import { plural } from '../../protocol/text.ts';
import { changedBetween, commentWarning, judgeScope, requireFiles, stateOf, worktreeOf } from '../gate/scope.ts';
import { forkPoint } from '../worktrees/base.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: "Check a task's changed files against its spec",
  topic: 'Checks',
  params: { task, base: { ...name, required: false, help: 'Compare with this commit' } },
  isRepeatable: true,
  isTool: true,

  run({ task: name, base }, { find }) {
    const task = find(name);
    requireFiles(task);
    const dir = worktreeOf(task);
    const from = base === undefined ? forkPoint(task, dir) : commitOf(dir, base);
    if (!from) throw new CrewError(`"${base}" is not a commit.`);
    const state = stateOf(task, dir);
    const { changed, strays } = judgeScope(task, changedBetween(task, dir, from, state.head), state);
    const warning = commentWarning(task, dir, from, changed, state);
    const out =
      strays.length > 0
        ? `Outside the files of task ${task.id}:\n${lines(strays)}`
        : `${plural(changed.length, 'changed file')}, all in scope.\n`;
    const value = { changed, strays, warning: warning ?? null };
    return { value, out, note: warning, exitCode: strays.length > 0 ? EXIT.failed : 0 };
  },
});
