// What the `crew map` commands have in common.
import type { PlanMap } from '../../../tasks/plans/map.ts';
import { openPlanFile, type Plan, plansOf } from '../../../tasks/plans/plan.ts';
import type { Repository } from '../../../tasks/task.ts';
import { requireValid } from '../../maps/check.ts';

export const mapFile = { type: 'string', positional: true, required: true, help: 'A map, or a plan.json' } as const;

export const planFile = {
  type: 'string',
  positional: true,
  help: 'A plan.json or a map; by default, every plan',
} as const;

export const isFeature = ({ layer }: PlanMap) => layer === 'feature';

/** Naming a map of a plan selects the whole plan, whose other maps may hold questions on that map's parts. */
export function plansNamed(repository: Repository, file: string | undefined): Plan[] {
  const plans = plansOf(repository);
  if (file === undefined) return plans.map(requireValid);
  const named = openPlanFile(file, repository.project.root);
  return [requireValid(plans.find((plan) => [plan, ...plan.maps].some(({ path }) => path === named.path)) ?? named)];
}
