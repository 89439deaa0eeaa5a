import { join } from 'node:path';
import { configHome } from '../../core/paths.ts';
import { findCheckout, type Project } from '../../core/project.ts';
import { projectSettings, removeHookSets, SCOPE_HOOK } from '../../core/setup/claude-settings.ts';
import { removeGitHooks, removeLocalHooks } from '../../core/setup/git-hooks.ts';
import { OFFICE_HOOKS, personalSettings } from '../../core/setup/office-hooks.ts';
import { prune } from '../../core/tasks/prune.ts';
import { openRepository } from '../../core/tasks/task.ts';
import { Roster } from '../../crew/roster.ts';
import { CrewError } from '../../protocol/errors.ts';
import { lines } from '../../protocol/table.ts';
import type { LocalHandlers } from './context.ts';

const verb = (isDryRun: boolean) => (isDryRun ? 'Would remove' : 'Removed');

/** The commands that take away what crew has made. Neither touches work. */
export const leavingHandlers = {
  async prune({ dryRun = false }, { project }) {
    requireRepository(project);
    const leftovers = await prune(openRepository(project), [...new Roster(project.stateDir).entries], dryRun);
    const report = leftovers.map(({ branch, worktree, kept, ignored }) => {
      const what = worktree ? `${branch} and ${worktree}` : branch;
      return kept
        ? `Kept ${what}: ${kept}.`
        : `${verb(dryRun)} ${what}.${ignored ? ` Its ignored files are in ${ignored}.` : ''}`;
    });
    return { value: leftovers, out: lines(report), note: leftovers.length > 0 ? '' : 'There is nothing to prune.' };
  },

  uninstall({ global, dryRun = false }, { project }) {
    const { root } = project;
    if (!global) requireRepository(project);
    const changes = global
      ? [
          ...removeHookSets([OFFICE_HOOKS], personalSettings(process.env), dryRun),
          ...removeGitHooks(root, join(configHome(process.env), 'githooks'), '--global', dryRun),
        ]
      : [
          ...removeHookSets([SCOPE_HOOK, OFFICE_HOOKS], projectSettings(project), dryRun),
          ...removeLocalHooks(project, dryRun),
        ];
    const kept = global
      ? 'Your settings and personas stay.'
      : 'Your tasks, branches, worktrees, brief and configuration stay.';
    return {
      value: { changes },
      out: lines(changes.map((change) => `${verb(dryRun)} ${change}.`)),
      note: changes.length > 0 ? kept : 'Nothing of crew init is installed here.',
    };
  },
} satisfies Partial<LocalHandlers>;

function requireRepository({ root }: Project): void {
  if (!findCheckout(root)) throw new CrewError(`${root} is not in a git repository. Run this inside one.`);
}
