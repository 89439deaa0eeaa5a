import { prompt } from '../../base/prompt.ts';
import { hasTerminal } from '../../base/stdio.ts';
import { requireRecord } from '../../crew/records/personas.ts';
import { loadModes, type Mode, modeNamed } from '../../mission/modes/modes.ts';
import { readRequest, route, seemsToHaveInterface } from '../../mission/modes/route.ts';
import { asCaller, ask } from '../../project/ask-server.ts';
import { CrewError } from '../../protocol/errors.ts';
import { MODE_QUESTION } from '../../protocol/runs.ts';
import { table } from '../../protocol/table.ts';
import type { LocalHandlers } from './context.ts';

export const modeHandlers = {
  async do({ request: words, mode: named, dryRun, ...options }, { project, records }) {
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
    const run = (await ask(project, question, { mayStart: true }))!.result;
    return {
      value: run,
      out: `Run ${run.id}, ${mode.name}: ${stages.join(' → ')}\n`,
      note: `Watch it in the dashboard, or with: crew runs ${run.id}`,
    };
  },

  modes(_, { project }) {
    const modes = loadModes(project).map((mode) => ({
      ...mode,
      stages: stagesOf(mode, true),
      fix: mode.fix?.map(({ persona }) => persona),
    }));
    return {
      value: modes,
      out: table([
        ['MODE', 'DOES', 'STAGES'],
        ...modes.map(({ name, about, stages }) => [name, about, stages.join(', ')]),
      ]),
    };
  },
} satisfies Partial<LocalHandlers>;

/** A persona that goes on from finding to mending counts once. */
function stagesOf({ stages }: Mode, hasInterface: boolean): string[] {
  return stages
    .filter(
      (stage, at) => (hasInterface || !stage.interface) && !(stage.builds && stage.persona === stages[at - 1]?.persona),
    )
    .map(({ persona }) => persona);
}

async function choose(found: Mode[], all: Mode[]): Promise<Mode> {
  if (found.length === 1) return found[0]!;
  const modes = found.length > 0 ? found : all;
  const rows = table(
    modes.map(({ name, about }, index) => [String(index + 1), name, about]),
    '  ',
  );
  const question = `${MODE_QUESTION} The request ${found.length > 0 ? 'fits several' : 'does not say'}.`;
  if (!hasTerminal()) throw new CrewError(`${question} Give one with --mode:\n${rows.trimEnd()}`);
  const answer = await prompt(`${question}\n${rows}`, 'Its number or name: ');
  if (!answer) throw new CrewError('Nothing was begun.', 'failed');
  return modes[Number(answer) - 1] ?? modeNamed(all, answer);
}
