import { confirm } from '../../base/prompt.ts';
import { Roster } from '../../crew/roster.ts';
import { findCheckout, type Project } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import { lines } from '../../protocol/table.ts';
import { formatAge, plural } from '../../protocol/text.ts';
import { projectSettings, removeHookSets, SCOPE_HOOK } from '../../setup/claude-settings.ts';
import { removeGlobalHooks, removeLocalHooks } from '../../setup/git-hooks.ts';
import { OFFICE_HOOKS, personalSettings } from '../../setup/office-hooks.ts';
import { openRepository } from '../../tasks/task.ts';
import { prune } from '../../tasks/worktrees/prune.ts';
import { deleteSave, listSaves, type Save, sizeOfSave } from '../../tasks/worktrees/saves.ts';
import type { LocalHandlers } from './context.ts';

const KEEP_SAVES_DAYS = 14;
const DAY_MS = 24 * 60 * 60 * 1000;

const verb = (isDryRun: boolean) => (isDryRun ? 'Would remove' : 'Removed');

/** The commands that take away what crew has made. Neither touches work. */
export const leavingHandlers = {
  async prune({ dryRun = false, days = KEEP_SAVES_DAYS, yes }, { project }) {
    requireRepository(project);
    // Listed first, so that nothing is saved and deleted by one command.
    const old = listSaves(project).filter(({ savedAt }) => savedAt <= Date.now() - days * DAY_MS);
    const leftovers = await prune(openRepository(project), [...new Roster(project.stateDir).entries], dryRun);
    const report = leftovers.map(({ branch, worktree, kept, ignored }) => {
      const what = worktree ? `${branch} and ${worktree}` : branch;
      return kept
        ? `Kept ${what}: ${kept}.`
        : `${verb(dryRun)} ${what}.${ignored ? ` Its ignored files are saved in ${ignored}.` : ''}`;
    });
    if (old.length > 0) report.push(await clearSaves(project, old, dryRun, yes));
    return { value: leftovers, out: lines(report), note: report.length > 0 ? '' : 'There is nothing to prune.' };
  },

  uninstall({ global, dryRun = false }, { project }) {
    if (!global) requireRepository(project);
    const changes = global
      ? [
          ...removeHookSets([OFFICE_HOOKS], personalSettings(process.env), dryRun),
          ...removeGlobalHooks(process.env, dryRun),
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

/** Saves are the only copy of what they hold, so they go only on the person's yes. */
async function clearSaves(project: Project, saves: Save[], isDryRun: boolean, yes?: boolean): Promise<string> {
  const rows = saves.map((save) => {
    const size = sizeOfSave(save);
    return `  ${save.place}  ${formatAge(Date.now() - save.savedAt)} old${size === undefined ? '' : `, ${(size / 1e6).toFixed(1)} MB`}`;
  });
  const list = `${plural(saves.length, 'old save')} from removed worktrees:\n${rows.join('\n')}`;
  if (isDryRun) return `Would ask to delete ${list}`;
  const isAllowed = await confirm(
    'Delete them for good?',
    yes,
    `There ${saves.length > 1 ? 'are' : 'is'} ${list}\n`,
  ).then(
    () => true,
    () => false,
  );
  if (!isAllowed) return `Kept ${list}\nTo delete them: crew prune --yes`;
  for (const save of saves) deleteSave(project, save);
  return `Deleted ${list}`;
}

function requireRepository({ root }: Project): void {
  if (!findCheckout(root)) throw new CrewError(`${root} is not in a git repository. Run this inside one.`);
}
