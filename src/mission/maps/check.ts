// Finds the errors and warnings in a plan's maps.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CrewError } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import { errorsIn, type Finding, isWritten, type PlanMap } from '../../tasks/plans/map.ts';
import { tracedBy } from '../../tasks/plans/parts.ts';
import { type Plan, planAround } from '../../tasks/plans/plan.ts';
import { findSymbols } from './symbols.ts';

type FileFinding = Finding & { file: string };

const warning = (node: string, message: string): Finding => ({ severity: 'warning', node, message });

/** Everything that is wrong with a plan's files, with their traces, and with their symbols in this checkout. */
export function checkPlan(plan: Plan, root: string): FileFinding[] {
  return findingsOf(plan, (map) => [
    ...map.findings,
    ...checkTraces((map.path === plan.path && planAround(map, root)) || plan, map),
    ...checkUnbuilt(map),
    ...checkSymbols(map, root),
  ]);
}

/** Throws if a plan's files have errors. Symbols are not checked, since finished work changes the code. */
export function requireValid(plan: Plan): Plan {
  const errors = findingsOf(plan, (map) => errorsIn(map.findings));
  if (errors.length > 0) throw new CrewError(`Mend this first:\n${describeFindings(errors).trimEnd()}`, 'failed');
  return plan;
}

export function describeFindings(findings: FileFinding[]): string {
  const lineOf = ({ severity, file, node, message }: FileFinding) =>
    oneLine([severity, file && basename(file), node, message].filter(Boolean).join(': '), 2000);
  return findings.map((finding) => `${lineOf(finding)}\n`).join('');
}

function findingsOf({ faults, maps }: Plan, inMap: (map: PlanMap) => Finding[]): FileFinding[] {
  return [
    ...faults.map((message) => ({ severity: 'error' as const, file: '', node: '', message })),
    ...maps.flatMap((map) => inMap(map).map((finding) => ({ ...finding, file: map.path }))),
  ];
}

function checkTraces(plan: Plan, map: PlanMap): Finding[] {
  if (map.path === plan.maps.at(-1)!.path) return [];
  return [...map.parts.values()].flatMap((part) => {
    const found = tracedBy({ plan, map, part }).map((traced) => traced.part.id);
    return part.traces
      .filter(({ id }) => !found.includes(id))
      .map(({ id }) => warning(part.id, `it traces to ${id}, which is not in the plan`));
  });
}

function checkUnbuilt({ parts }: PlanMap): Finding[] {
  return [...parts.values()]
    .filter(({ status, surface }) => status === 'exists' && surface.some(isWritten))
    .map(({ id }) => warning(id, 'it changes a symbol, but gets no task while its status is exists'));
}

function checkSymbols({ parts, repo }: PlanMap, root: string): Finding[] {
  const located = findSymbols(parts.values(), root);
  const isElsewhere =
    repo && basename(repo) !== basename(root) && !located.some(({ symbol }) => existsSync(join(root, symbol.file)));
  if (isElsewhere && located.length > 0)
    return [warning('', `it is about ${repo}, so its symbols were not looked for here`)];
  return located.flatMap(({ part, symbol, line, problem }): Finding | [] => {
    if (problem) return { severity: 'error', node: part.id, message: problem };
    const message = `${symbol.name} is at ${symbol.file}:${line}; crew map verify records that`;
    return line === symbol.line ? [] : warning(part.id, message);
  });
}
