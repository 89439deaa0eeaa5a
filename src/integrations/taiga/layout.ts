import { CrewError } from '../../protocol/errors.ts';
import type { PlanMap } from '../../tasks/plans/map.ts';
import { partOf } from '../../tasks/plans/parts.ts';
import { plansOf } from '../../tasks/plans/plan.ts';
import type { Task } from '../../tasks/task.ts';
import type { TaigaConfig } from './config.ts';

export type Level = 'story' | 'task';

/** Where a new card goes. `parent` is the subject of a task's story, or of a story's epic. */
export function placeOf(task: Task, config: TaigaConfig): { level: Level; parent?: string } {
  const { plan, map, part } = partOf(task) ?? {};
  // A card stays where it was first put, so do not guess its place while a plan cannot be read.
  const [fault] = task.part && !part ? plansOf(task).flatMap(({ faults }) => faults) : [];
  if (fault) throw new CrewError(fault);
  const structure = config.structure === 'auto' ? structureOf(map) : config.structure;
  const isTask = config.crewUnit === 'auto' ? structure === 'tasks' : config.crewUnit === 'task';
  if (isTask) return { level: 'task', parent: plan?.name || task.config.project || task.project.name };
  const group = structure === 'epics' ? part?.group : undefined;
  return { level: 'story', parent: group ? map?.groups.find(({ id }) => id === group)?.label || group : undefined };
}

/** A change to existing code is one story with tasks. New work in several groups has an epic for each. */
function structureOf(map: PlanMap | undefined): TaigaConfig['structure'] {
  const having = (...statuses: string[]) =>
    [...(map?.parts.values() ?? [])].filter(({ status }) => statuses.includes(status));
  const existing = having('exists', 'extend').length;
  if (existing > 0 && existing >= having('new').length) return 'tasks';
  const groups = new Set(having('new', 'extend', 'agreed', 'proposed').map(({ group }) => group));
  return groups.size > 1 ? 'epics' : 'stories';
}
