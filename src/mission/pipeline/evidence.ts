import type { CrewCommand } from '../../crew/crew-command.ts';
import type { Project } from '../../project/project.ts';
import { withoutUnfilled } from '../../protocol/tasks.ts';
import type { Environment } from '../../protocol/wire.ts';
import { diffOn, evidenceOn } from '../../tasks/runner/briefs.ts';
import { readCard } from '../../tasks/runner/commands.ts';
import { coherenceReport } from '../score/index.ts';
import { changesAt } from './code.ts';
import { isCheck, type Run } from './run.ts';
import type { Runs } from './runs.ts';

interface Sources {
  runs: Runs;
  command: CrewCommand;
  project: Project;
  env(): Environment | undefined;
}

/** What a stage is shown besides the documents: the spec, the gate's output, the diff and the score. */
export async function evidenceFor(run: Run, { runs, command, project, env }: Sources): Promise<string[]> {
  const step = run.steps[run.at]!;
  const score = step.judge === 'coherence' ? [coherenceReport(runs.computedScoreOf(run), [])] : [];
  if (!run.task) return step.diff ? [await changesAt(run, project), ...score] : score;
  const card = await readCard(command, run.task, env());
  return [
    `# The spec that the person approved\n\n${withoutUnfilled(card.terms.spec)}`,
    ...(isCheck(run) ? evidenceOn(card) : [diffOn(card)]),
    ...score,
  ];
}
