// The command `crew plan`.
import { localCommand } from '../../project/local-command.ts';
import type { Outcome } from '../../protocol/command.ts';
import { CrewError, EXIT, messageOf } from '../../protocol/errors.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { oneLine } from '../../protocol/text.ts';
import { findPart, type PartInPlan, questionsOn } from '../../tasks/plans/parts.ts';
import { type Plan, plansOf } from '../../tasks/plans/plan.ts';
import { findTask, listTasks, openRepository, type Repository, type Task, taskFiles } from '../../tasks/task.ts';
import { idOf } from '../../tasks/terms.ts';
import { describeOutline, outlineOf } from '../maps/outline.ts';
import { describePart, detailsOf } from '../maps/slice.ts';

export default localCommand({
  summary: 'Outline the plans, or show one part with its boundaries, symbols and neighbours',
  topic: 'Planning',
  params: {
    part: { type: 'string', positional: true, help: "A part's id, or a task that has a part" },
    map: { type: 'string', value: 'ID', help: "The part's map, when several have that id" },
  },
  examples: ['crew plan', 'crew plan 7'],

  run: ({ part: name, map }, { project }): Outcome => {
    const repository = openRepository(project);
    const plans = plansOf(repository);
    const noPlan = `There is no plan.json in ${repository.config.plansDir}. Ask an agent to map the work.`;
    if (plans.length === 0) return { value: name ? null : [], note: noPlan };
    if (name === undefined) {
      const { tasks } = listTasks(repository);
      const rows = plans.flatMap((plan) => outlineOf(plan, tasks));
      return { value: rows, out: describeOutline(rows) };
    }
    // A number means a task. For a part whose id is a number too, give --map.
    const isTask = !map && /^\d+$/.test(name) && taskFiles(repository).some(({ id }) => id === idOf(name));
    const named = !isTask && findPart(plans, { id: name, map });
    if (named) return showPart(named);
    const task = taskNamed(repository, name, plans);
    if (!task.part) return { value: null, note: `Task ${task.id} has no part: line, so it belongs to no plan.` };
    const placed = findPart(plans, task.part);
    if (!placed) throw new CrewError(`Task ${task.id} builds a part that is gone. ${noPart(task.part.id, plans)}`);
    return showPart(placed);
  },
});

function showPart(placed: PartInPlan): Outcome {
  const { plan, map, part } = placed;
  const text = describePart(placed);
  return {
    value: {
      part: part.id,
      map: map.id,
      layer: map.layer,
      label: part.label,
      questions: questionsOn(placed),
      text,
      ...detailsOf(placed),
    },
    out: text,
    note: plan.faults.join('\n'),
    exitCode: plan.faults.length > 0 ? EXIT.failed : 0,
  };
}

function taskNamed(repository: Repository, name: string, plans: Plan[]): Task {
  try {
    return findTask(repository, name);
  } catch (error) {
    throw new CrewError(`${noPart(name, plans)} ${messageOf(error)}`);
  }
}

function noPart(id: string, plans: Plan[]): string {
  const ids = plans.flatMap(({ maps }) => maps.flatMap(({ parts }) => [...parts.keys()]));
  return [`No map has "${oneLine(id, 80)}".${didYouMean(id, ids)}`, ...plans.flatMap(({ faults }) => faults)].join(' ');
}
