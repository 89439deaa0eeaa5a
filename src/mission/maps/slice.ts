// One part of a plan in words, for briefs and for `crew plan PART`.
import type { PartDetails } from '../../protocol/plans.ts';
import { oneLine } from '../../protocol/text.ts';
import { type PartInPlan, partOf, questionsOn } from '../../tasks/plans/parts.ts';
import type { Task } from '../../tasks/task.ts';
import { type Fact, factsOn } from './facts.ts';

/** For each section, so that a part with many neighbours does not crowd the spec out of a brief. */
const MAX_FACTS = 40;
const MAX_LENGTH = 2000;

/** A section for the briefs of a task's worker and reviewer. Empty unless a plan has the task's part. */
export function planBrief(task: Task, reader: 'worker' | 'reviewer'): string {
  const placed = partOf(task);
  if (!placed) return '';
  const advice = [
    'Behaviour that belongs to a neighbour does not belong in this task, even in a file that it may change.',
    'The map is a reference: where it differs from the spec or the code, follow those.',
    questionsOn(placed).length > 0 &&
      `Only the person may settle an open question.${reader === 'worker' ? ' Ask before building on one.' : ''}`,
  ];
  return `# Its part of the plan\n\n${advice.filter(Boolean).join(' ')}\n\n${describePart(placed).trimEnd()}`;
}

/** A part's title, and under each heading the lines of its facts. */
export function detailsOf(placed: PartInPlan): PartDetails {
  const { map, part } = placed;
  const sections = factsOn(placed).map(([heading, facts]) => {
    const more = facts.length > MAX_FACTS ? [`  and ${facts.length - MAX_FACTS} more`] : [];
    return { heading, lines: [...facts.slice(0, MAX_FACTS).flatMap(describeFact), ...more] };
  });
  return { title: `Part ${part.id}: ${part.label} [${part.status}], in the ${map.layer} map "${map.title}"`, sections };
}

export function describePart(placed: PartInPlan): string {
  const { title, sections } = detailsOf(placed);
  return `${[title, ...sections.map(({ heading, lines }) => [heading, ...lines].join('\n'))].join('\n\n')}\n`;
}

function describeFact({ text, notes = [], part }: Fact): string[] {
  const below = [...notes, part?.purpose && `Its job: ${part.purpose}`].flatMap((note) => note || []);
  return [`  ${oneLine(text, MAX_LENGTH)}`, ...below.map((line) => `      ${oneLine(line, MAX_LENGTH)}`)];
}
