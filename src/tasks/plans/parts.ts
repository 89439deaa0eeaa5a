// Finds the part of a plan that a task builds, with the part's decisions and open questions.
import { LAYERS } from '../../protocol/plans.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Task } from '../task.ts';
import type { Decision, Part, PlanMap } from './map.ts';
import { type Plan, plansOf } from './plan.ts';

export interface PartInPlan {
  plan: Plan;
  map: PlanMap;
  part: Part;
}

/** Two plans may use one id, so the map that is named comes first. */
export function findPart(plans: Plan[], wanted: Task['part']): PartInPlan | undefined {
  if (!wanted) return undefined;
  const found = plans.flatMap((plan) =>
    plan.maps.flatMap((map) => (map.parts.has(wanted.id) ? { plan, map, part: map.parts.get(wanted.id)! } : [])),
  );
  return found.find(({ map }) => map.id === wanted.map) ?? found[0];
}

export function partOf(task: Task): PartInPlan | undefined {
  return task.part && findPart(plansOf(task), task.part);
}

export function buildsPart({ part: own }: Task, { map, part }: PartInPlan): boolean {
  return own?.id === part.id && (own.map ?? map.id) === map.id;
}

/** What a part's traces lead to in the less detailed maps of its plan. */
export function tracedBy({ plan, map, part }: PartInPlan): PartInPlan[] {
  const maps = plan.maps.filter(({ layer }) => LAYERS.indexOf(layer) > LAYERS.indexOf(map.layer));
  return part.traces.flatMap(({ id }) => {
    const holder = maps.find(({ parts }) => parts.has(id));
    return holder ? { plan, map: holder, part: holder.parts.get(id)! } : [];
  });
}

/**
 * A part, and the architecture parts that it implements. Their questions, decisions and boundaries apply to the part
 * too.
 */
export function withArchitecture(placed: PartInPlan): PartInPlan[] {
  return [placed, ...tracedBy(placed).filter(({ map }) => map.layer === 'architecture')];
}

export function decisionsOn(placed: PartInPlan): Decision[] {
  return withArchitecture(placed).flatMap(({ map, part }) => map.decisions.filter((each) => each.part === part.id));
}

export function ownQuestions({ layer }: PlanMap, { status, purpose, label, open }: Part): string[] {
  if (layer === 'architecture' && status === 'open' && open.length === 0) return [`Is "${label}" agreed?`];
  return layer === 'brainstorm' && status === 'open' ? [purpose || label, ...open] : open;
}

export function questionsOn(placed: PartInPlan): string[] {
  return [...new Set(withArchitecture(placed).flatMap(({ map, part }) => ownQuestions(map, part)))];
}

/**
 * Why the plan keeps a task from starting, as words that follow "Task N". An unreadable map counts, since it may hold a
 * question.
 */
export function planHold(task: Task): string | undefined {
  if (!task.part) return undefined;
  const plans = plansOf(task);
  const placed = findPart(plans, task.part);
  const [question, ...more] = placed ? questionsOn(placed) : [];
  if (question)
    return `waits for an open question on ${task.part.id}${more.length > 0 ? ` (and ${more.length} more)` : ''}: ${oneLine(question)}`;
  const isItsOwn = placed && buildsPart(task, placed);
  const [fault] = (isItsOwn ? [placed.plan] : plans).flatMap(({ faults }) => faults);
  return fault && `waits for its plan to be mended: ${fault}`;
}
