import type { PlanMap } from '../../../tasks/plans/map.ts';
import type { Plan } from '../../../tasks/plans/plan.ts';
import { mermaidOf } from './mermaid.ts';
import { pageOf } from './page.ts';

export function render(plan: Plan, map: PlanMap, format: 'html' | 'mermaid'): string {
  return format === 'html' ? pageOf(plan, map) : mermaidOf(map);
}
