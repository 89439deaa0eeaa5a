import { describeCaveats } from '../../protocol/tasks.ts';
import { plainText } from '../../protocol/text.ts';
import type { Task } from '../task.ts';
import { isBlind } from '../trust.ts';

/** GitHub takes 65,536 characters. */
const MAX_SPEC_LENGTH = 45_000;
const MAX_QUOTE_LENGTH = 6000;
const GATE_LINES = 15;

/** The spec, and then the evidence. */
export function describePull(task: Task): string {
  const spec = plainText(task.terms.spec)
    .replace(/^\s*# .*\n/, '')
    .trim();
  const rest = spec.length > MAX_SPEC_LENGTH ? '\n\n… The rest of the spec is too long for this page.' : '';
  return `${spec.slice(0, MAX_SPEC_LENGTH)}${rest}\n\n${describeEvidence(task)}`;
}

export function describeEvidence({ project, terms, record: { stamp, gate, verdict, rounds } }: Task): string {
  return [
    `## Evidence for ${stamp!.commit.slice(0, 10)}`,
    'The gate passed, on the branch and merged with the base:',
    quoted(gate!.output.split('\n').slice(-GATE_LINES).join('\n')),
    ...describeCaveats({ ...stamp, isGateBlind: isBlind(project, terms.verify) }).map(quoted),
    `The review passed in round ${rounds}:`,
    quoted(`${verdict!.by}: ${verdict!.message || 'pass'}`),
  ].join('\n\n');
}

/** As code, so that what an agent or a test printed can mention nobody, close no issue and load no image. */
function quoted(text: string): string {
  return plainText(text.slice(-MAX_QUOTE_LENGTH)).replace(/^/gm, '    ');
}
