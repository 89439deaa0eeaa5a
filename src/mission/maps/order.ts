// Sorts the parts of a map by their dependencies.
import type { Edge } from '../../tasks/plans/map.ts';

export interface Step {
  id: string;
  /** The earlier steps that this step needs. */
  after: string[];
  /** The steps that this step needs but cannot wait for, because they need this step too. */
  circular: string[];
}

/** Puts each id after the ids that it depends on or takes data from. Otherwise the given order stays. */
export function inDependencyOrder(ids: string[], edges: Pick<Edge, 'from' | 'to' | 'kind'>[]): Step[] {
  const needs = new Map(ids.map((id) => [id, new Set<string>()]));
  for (const { from, to, kind } of edges)
    if ((kind === 'depends' || kind === 'data') && from !== to && needs.has(to)) needs.get(from)?.add(to);
  const steps = new Map<string, Step>();
  const entered = new Set<string>();
  // No recursion, since a chain as long as the map would overflow the call stack.
  const stack = ids.toReversed();
  while (stack.length > 0) {
    const id = stack.at(-1)!;
    const wanted = [...needs.get(id)!];
    if (!entered.has(id)) {
      entered.add(id);
      stack.push(...wanted.filter((other) => !entered.has(other)).reverse());
    } else if (!steps.has(stack.pop()!)) {
      const after = wanted.filter((other) => steps.has(other));
      steps.set(id, { id, after, circular: wanted.filter((other) => !steps.has(other)) });
    }
  }
  return [...steps.values()];
}
