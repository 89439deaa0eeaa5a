// The command `crew map tasks`.
import { localCommand, requireWriter } from '../../project/local-command.ts';
import { EXIT } from '../../protocol/errors.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { plansOf } from '../../tasks/plans/plan.ts';
import { openRepository } from '../../tasks/task.ts';
import { type Draft, writeDrafts } from '../maps/drafts.ts';
import { isFeature, planFile, plansNamed } from './shared/maps.ts';

export default localCommand({
  summary: 'Write a draft spec for each settled part of a feature map, in dependency order',
  topic: 'Planning',
  params: {
    file: planFile,
    dryRun: { type: 'boolean', help: 'Only say what would be written' },
    force: { type: 'boolean', help: 'Draft unresolved parts too; an open question still stops crew run' },
  },

  async run({ file, ...options }, { project, caller }) {
    if (!options.dryRun) requireWriter(caller, 'write files. Give --dry-run.');
    const repository = openRepository(project);
    const plans = plansNamed(repository, file).filter(({ maps }) => maps.some(isFeature));
    const drafts: Draft[] = [];
    for (const plan of plans)
      drafts.push(...(await writeDrafts(repository, plan, plan.maps.find(isFeature)!, options)));
    const listed = plansOf(repository).map(({ path }) => path);
    const withheld = drafts.filter(({ state }) => state === 'withheld').length;
    const notes = [
      plans.length === 0 && 'There is no feature map, so nothing says which files a task would change.',
      plans.some(({ path }) => !listed.includes(path)) &&
        `No plan.json in ${repository.config.plansDir} lists this map, so workers will not be shown their parts.`,
      withheld > 0 && `${plural(withheld, 'part')} withheld. Settle them in the map, then run this again.`,
    ];
    return {
      value: drafts,
      out: drafts.map(describeDraft).join(''),
      note: notes.filter(Boolean).join('\n'),
      exitCode: withheld > 0 ? EXIT.failed : 0,
    };
  },
});

function describeDraft({ state, task, title, part, unresolved, circular }: Draft): string {
  const notes = [...unresolved, ...circular.map((other) => `it and ${other} need each other, so it does not wait`)];
  const head = `${state.padEnd(12)}${task ? `${task} ` : ''}${title} (${part})\n`;
  return head + notes.map((note) => `${' '.repeat(14)}${oneLine(note, 2000)}\n`).join('');
}
