// Turns a plan's decisions, rejected ideas and boundaries into proposed writes for the memory graph.
import { oneLine } from '../../protocol/text.ts';
import { isWritten, type Part, type PlanMap } from '../../tasks/plans/map.ts';
import { type PartInPlan, partOf, tracedBy } from '../../tasks/plans/parts.ts';
import type { Plan } from '../../tasks/plans/plan.ts';
import type { Task } from '../../tasks/task.ts';

interface Proposal {
  type: 'Decision' | 'Pattern' | 'Constraint';
  name: string;
  description: string;
  /** The file that the proposal is about. */
  anchorPath?: string;
}

const SETTLED = ['agreed', 'exists', 'extend', 'new'];

/** The writes proposed by a task's part and by every part that it traces back to, one line each. */
export function proposedWrites(task: Task): string[] {
  const placed = partOf(task);
  const lineage = (each: PartInPlan): PartInPlan[] => [each, ...tracedBy(each).flatMap(lineage)];
  if (!placed) return [];
  return distinct(lineage(placed).flatMap(({ map, part }) => proposalsOn(map, part))).map(describeProposal);
}

export function proposalsOf(plans: Plan[]): Proposal[] {
  const proposals: Proposal[] = [];
  for (const { maps, outOfScope } of plans) {
    for (const { what, why } of outOfScope)
      proposals.push({ type: 'Constraint', name: `Out of scope: ${what}`, description: why });
    for (const { decisions, parts } of maps)
      for (const { part, decided, why } of decisions)
        if (!parts.has(part)) proposals.push({ type: 'Decision', name: decided, description: why });
    for (const map of maps) for (const part of map.parts.values()) proposals.push(...proposalsOn(map, part));
  }
  return distinct(proposals);
}

export function describeProposal({ type, name, description }: Proposal): string {
  return `${type}: ${name}${description && ` — ${description}`}`;
}

/** Proposes only what is settled, since agents would later read a guess in the graph as advice. */
function proposalsOn({ decisions }: PlanMap, part: Part): Proposal[] {
  const { id, label, status, purpose, why } = part;
  const anchorPath = part.surface.find(isWritten)?.file || part.where[0];
  const proposals: Proposal[] = [];
  const add = (type: Proposal['type'], name: string, description: string) =>
    proposals.push({ type, name, description, anchorPath });
  if (status === 'decided') add('Decision', purpose ? `${label}: ${purpose}` : label, why);
  if (status === 'rejected') add('Pattern', `Ruled out: ${label}`, why);
  if (status === 'deferred') add('Pattern', `Deferred: ${label}`, why);
  for (const each of decisions) if (each.part === id) add('Decision', `${label}: ${each.decided}`, each.why);
  if (SETTLED.includes(status)) for (const job of part.not) add('Constraint', `Not the job of ${label}: ${job}`, '');
  return proposals;
}

function distinct(proposals: Proposal[]): Proposal[] {
  const tidy = proposals.map((each) => ({
    ...each,
    name: oneLine(each.name),
    description: oneLine(each.description, 2000),
  }));
  return [...new Map(tidy.map((each) => [describeProposal(each), each])).values()];
}
