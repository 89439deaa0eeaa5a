// The command `crew map render`.
import { relative, resolve } from 'node:path';
import { writeGenerated } from '../../base/backup.ts';
import { resolveLinks } from '../../base/inside.ts';
import { hasTerminal } from '../../base/stdio.ts';
import { localCommand, requireWriter } from '../../project/local-command.ts';
import type { Outcome } from '../../protocol/command.ts';
import { CrewError, codeOf } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import { checkoutHere } from '../../tasks/commands/shared/context.ts';
import { openPlanFile, planAround } from '../../tasks/plans/plan.ts';
import { requireValid } from '../maps/check.ts';
import { mermaidOf } from '../maps/render/mermaid.ts';
import { mapFile } from './shared/maps.ts';

export default localCommand({
  summary: 'Draw a map as one self-contained page, or as Mermaid',
  topic: 'Planning',
  params: {
    file: { ...mapFile, help: 'A map' },
    output: { type: 'string', short: 'o', value: 'OUT', help: 'Write it there and not to standard output' },
    format: {
      type: 'string',
      value: 'F',
      choices: ['html', 'mermaid'],
      help: 'By default html, unless OUT ends in .mmd',
    },
  },
  examples: ['crew map render .claude/plans/feature.json -o feature.html'],

  async run(
    { file, output = '-', format = output.endsWith('.mmd') ? 'mermaid' : 'html' },
    { project, caller },
  ): Promise<Outcome> {
    const plan = requireValid(openPlanFile(file, checkoutHere(project)));
    const [map, ...others] = plan.maps;
    if (!map || others.length > 0)
      throw new CrewError(
        `Give one map. ${file} has ${plan.maps.map(({ path }) => relative('.', path)).join(', ') || 'none'}.`,
      );
    if (output === '-' && format === 'html' && hasTerminal())
      throw new CrewError('A page is of no use in a terminal. Give a file with -o.');
    if (output !== '-') requireWriter(caller, 'write files. Leave out -o.');
    const target = resolveLinks(resolve(output));
    if ([plan.path, map.path].includes(target)) throw new CrewError(`${output} is the map itself. Give another file.`);
    if (/\.jsonc?$/i.test(target))
      throw new CrewError(`${output} is a name for a map, not for its drawing. Give one that ends in .html or .mmd.`);
    // Imported late, so that only this command loads the layout library.
    const { pageOf } = await import('../maps/render/page.ts');
    const text = format === 'html' ? pageOf(planAround(map, checkoutHere(project)) ?? plan, map) : mermaidOf(map);
    if (output === '-') return { value: { format, text }, out: text };
    let backup: string | undefined;
    try {
      backup = writeGenerated(project, output, text);
    } catch (error) {
      throw new CrewError(`Cannot write ${output} (${codeOf(error)}). Check that its folder exists and is yours.`);
    }
    const note = backup && `The file that was there is kept as ${backup}.`;
    return { value: { format, path: resolve(output) }, out: `${oneLine(output)}\n`, note };
  },
});
