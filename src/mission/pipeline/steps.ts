// Turns a mode's stages into the steps of a new pipeline.
import { loadPersona } from '../../crew/records/personas.ts';
import type { Records } from '../../crew/records/records.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Mode, Stage } from '../modes/modes.ts';
import type { Step } from './pipeline.ts';

const REVIEWER = 'reviewer';

export const SECOND_OPINION: Step = {
  document: 'second-opinion.md',
  rung: 'REVIEW',
  access: 'read',
  judge: 'findings',
};

/** A mode's steps. A mode that builds code always gets a read-only reviewer, even if it names none. */
export function stepsOf(mode: Mode, records: Records): Step[] {
  const stages = [...mode.stages, ...(mode.fix ?? []).map((stage) => ({ ...stage, isFix: true }))];
  const build = stages.findIndex(({ builds }) => builds);
  const findReview = () =>
    stages.findLastIndex((stage, at) => at > build && stage.persona === REVIEWER && !stage.interface);
  if (build >= 0 && findReview() < 0) stages.push({ persona: REVIEWER });
  return stages.map((stage, at) => {
    const step = stepOf(stage, mode, records);
    if (step.judge === 'challenge' && (at === 0 || (build >= 0 && at > build)))
      throw new CrewError(
        `In the mode ${mode.name}, ${stage.persona} must follow the stage whose document it challenges, before any code.`,
      );
    return build >= 0 && at === findReview() ? { ...step, access: 'read', judge: 'findings', isReview: true } : step;
  });
}

function stepOf(stage: Stage, mode: Mode, records: Records): Step {
  const persona = loadPersona(records, stage.persona);
  const { name, document = `${name}.md`, rung = 'PLAN', access = 'read', judge, passMark, keeps } = persona;
  if (stage.builds && access !== 'edit')
    throw new CrewError(
      `In the mode ${mode.name}, ${name} builds, but that persona may not edit code. Give it access: edit.`,
    );
  // Nobody edits before the person has approved the files.
  const allowed = access === 'edit' && !stage.builds ? 'run' : access;
  const judging = stage.builds ? { parts: undefined, interface: undefined } : { judge, passMark, keeps };
  return {
    ...stage,
    ...judging,
    persona: name,
    document: stage.document ?? document,
    rung: stage.builds ? 'DEV' : rung,
    access: allowed,
  };
}
