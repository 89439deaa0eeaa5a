import { confirm } from '../../base/prompt.ts';
import { Roster } from '../../crew/roster.ts';
import type { Project } from '../../project/project.ts';
import { dryRun, yes } from '../../protocol/params.ts';
import { lines } from '../../protocol/table.ts';
import { formatAge, plural } from '../../protocol/text.ts';
import { openRepository } from '../task.ts';
import { prune } from '../worktrees/prune.ts';
import { deleteSave, listSaves, type Save, sizeOfSave } from '../worktrees/saves.ts';
import { taskCommand } from './shared/context.ts';

const KEEP_SAVES_DAYS = 14;
const DAY_MS = 24 * 60 * 60 * 1000;

export default taskCommand({
  summary: 'Remove the worktrees and branches whose work is all merged, and offer to delete old saves',
  topic: 'Setup',
  params: {
    dryRun,
    days: { type: 'number', value: 'N', help: 'The age from which a save is old; 14 by default' },
    yes,
  },
  personOnly: true,
  doing: 'Looking at the worktrees',

  async run({ dryRun = false, days = KEEP_SAVES_DAYS, yes }, { project }) {
    // Listed first, so that nothing is saved and deleted by one command.
    const old = listSaves(project).filter(({ savedAt }) => savedAt <= Date.now() - days * DAY_MS);
    const leftovers = await prune(openRepository(project), [...new Roster(project.stateDir).entries], dryRun);
    const report = leftovers.map(({ branch, worktree, kept, ignored }) => {
      const what = worktree ? `${branch} and ${worktree}` : branch;
      if (kept) return `Kept ${what}: ${kept}.`;
      return `${dryRun ? 'Would remove' : 'Removed'} ${what}.${ignored ? ` Its ignored files are saved in ${ignored}.` : ''}`;
    });
    if (old.length > 0) report.push(await clearSaves(project, old, dryRun, yes));
    return { value: leftovers, out: lines(report), note: report.length > 0 ? '' : 'There is nothing to prune.' };
  },
});

/** A save is the only copy of its content, so it is deleted only if the person agrees. */
async function clearSaves(project: Project, saves: Save[], isDryRun: boolean, yes?: boolean): Promise<string> {
  const rows = saves.map((save) => {
    const size = sizeOfSave(save);
    return `  ${save.place}  ${formatAge(Date.now() - save.savedAt)} old${size === undefined ? '' : `, ${(size / 1e6).toFixed(1)} MB`}`;
  });
  const list = `${plural(saves.length, 'old save')} from removed worktrees:\n${rows.join('\n')}`;
  if (isDryRun) return `Would ask to delete ${list}`;
  try {
    await confirm('Delete them for good?', yes, `There ${saves.length > 1 ? 'are' : 'is'} ${list}\n`);
  } catch {
    return `Kept ${list}\nTo delete them: crew prune --yes`;
  }
  for (const save of saves) deleteSave(project, save);
  return `Deleted ${list}`;
}
