// The command `crew do`.
import { prompt } from '../../base/prompt.ts';
import { hasTerminal } from '../../base/stdio.ts';
import { recordsCommand } from '../../crew/records/commands/shared.ts';
import { requireRecord } from '../../crew/records/personas.ts';
import { asCaller, ask } from '../../project/ask-server.ts';
import type { Outcome } from '../../protocol/command.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { RunInfo } from '../../protocol/runs.ts';
import { table } from '../../protocol/table.ts';
import { loadModes, type Mode, modeNamed, stagesOf } from '../modes/modes.ts';
import { readRequest, route, seemsToHaveInterface } from '../modes/route.ts';
import { requestParams } from './shared/pipelines.ts';

export default recordsCommand({
  summary: 'Take a request through a team of specialists',
  topic: 'Pipelines',
  params: { ...requestParams, dryRun: { type: 'boolean', help: 'Only say which mode and stages it would get' } },
  examples: [
    'crew do "add user authentication"',
    'crew do "reword the help" --mode quick',
    'crew do "security audit" --dry-run',
  ],
  isTool: true,
  doing: 'Beginning the pipeline',

  async run({ request: words, mode: named, dryRun, ...options }, { project, records }): Promise<Outcome> {
    const { request, iterations } = readRequest(words);
    if (!request) throw new CrewError('Say what you want, such as: crew do "add user authentication"');
    const modes = loadModes(project);
    const mode = named === undefined ? await choose(route(request, modes), modes) : modeNamed(modes, named);
    const stages = stagesOf(mode, seemsToHaveInterface(request));
    const count = options.iterations ?? iterations ?? mode.iterations;
    for (const { persona } of [...mode.stages, ...(mode.fix ?? [])]) requireRecord(records, persona);
    if (dryRun)
      return { value: { mode: mode.name, stages, iterations: count }, out: `${mode.name}: ${stages.join(' → ')}\n` };
    const args = { ...options, request, mode: mode.name, iterations: count };
    const question = asCaller({ op: 'begin', args, cwd: process.cwd() });
    const pipeline = (await ask<RunInfo>(project, question, { mayStart: true }))!.result;
    return {
      value: pipeline,
      out: `Pipeline ${pipeline.id}, ${mode.name}: ${stages.join(' → ')}\n`,
      note: `Watch it in the dashboard, or with: crew runs ${pipeline.id}`,
    };
  },
});

async function choose(found: Mode[], all: Mode[]): Promise<Mode> {
  if (found.length === 1) return found[0]!;
  const modes = found.length > 0 ? found : all;
  const cells = modes.map(({ name, about }, index) => [String(index + 1), name, about]);
  const rows = table(cells, '  ');
  const question = `Which mode do you mean? The request ${found.length > 0 ? 'fits several' : 'does not say'}.`;
  if (!hasTerminal()) throw new CrewError(`${question} Give one with --mode:\n${rows.trimEnd()}`, 'unclear mode');
  const answer = await prompt(`${question}\n${rows}`, 'Its number or name: ');
  if (!answer) throw new CrewError('Nothing was begun.', 'failed');
  return modes[Number(answer) - 1] ?? modeNamed(all, answer);
}
