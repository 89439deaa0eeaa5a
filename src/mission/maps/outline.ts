// A plan as an outline, for `crew plan` and the dashboard.
import type { OutlineRow } from '../../protocol/plans.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import type { Part, PlanMap } from '../../tasks/plans/map.ts';
import { buildsPart, ownQuestions } from '../../tasks/plans/parts.ts';
import type { Plan } from '../../tasks/plans/plan.ts';
import type { Task } from '../../tasks/task.ts';

export function outlineOf(plan: Plan, tasks: Task[]): OutlineRow[] {
  const rows = plan.maps.flatMap((map) => mapRows(plan, map, tasks));
  const open = rows.filter(({ kind }) => kind === 'question').length;
  return [
    { kind: 'plan', depth: 0, text: `${plan.name}: ${plural(open, 'open question')}` },
    ...plan.faults.map((fault) => ({ kind: 'fault' as const, depth: 1, text: oneLine(fault) })),
    ...rows,
  ];
}

export function describeOutline(rows: OutlineRow[]): string {
  const lineOf = ({ kind, text, part }: OutlineRow) =>
    kind === 'part'
      ? `${text} [${part!.status}] ${part!.id}${part!.task ? `, task ${part!.task}` : ''}`
      : `${kind === 'question' ? '? ' : kind === 'fault' ? '✗ ' : ''}${text}`;
  return rows.map((row) => `${'  '.repeat(row.depth)}${lineOf(row)}\n`).join('');
}

/** The parts by the id of their group, in the map's order. Parts with no group come first. */
export function partsByGroup({ groups, parts }: PlanMap): Map<string, Part[]> {
  const grouped = new Map<string, Part[]>([['', []], ...groups.map(({ id }): [string, Part[]] => [id, []])]);
  for (const part of parts.values()) grouped.get(part.group)!.push(part);
  return grouped;
}

function mapRows(plan: Plan, map: PlanMap, tasks: Task[]): OutlineRow[] {
  const rows: OutlineRow[] = [{ kind: 'map', depth: 1, text: `${map.title} (${map.layer})` }];
  const labels = new Map(map.groups.map(({ id, label }) => [id, label]));
  for (const [group, parts] of partsByGroup(map)) {
    if (group && parts.length > 0) rows.push({ kind: 'group', depth: 2, text: labels.get(group)! });
    for (const part of parts) {
      const depth = (group ? 3 : 2) + part.depth;
      const task = tasks.find((each) => buildsPart(each, { plan, map, part }))?.id;
      const about = { id: part.id, map: map.id, status: part.status, purpose: oneLine(part.purpose), task };
      rows.push({ kind: 'part', depth, text: part.label, part: about });
      for (const question of ownQuestions(map, part))
        rows.push({ kind: 'question', depth: depth + 1, text: oneLine(question), part: about });
    }
  }
  return rows;
}
