// A stage's findings, and the verdict that follows from them.
import type { Severity } from '../../protocol/runs.ts';

const BLOCKS: Severity[] = ['critical', 'blocking', 'high'];
/** A challenger's first vector tests the premise. This many blocking findings there reject the document. */
const REJECTED_FROM = 3;

export interface Finding {
  severity: Severity;
  title: string;
  /** The line of attack that a challenger found it in. */
  vector?: number;
  where?: string;
  detail?: string;
}

export const isBlocking = ({ severity }: Pick<Finding, 'severity'>): boolean => BLOCKS.includes(severity);

export function verdictOf(findings: Finding[], mayReject: boolean): 'APPROVED' | 'REVISE' | 'REJECT' {
  const blocking = findings.filter(isBlocking);
  if (mayReject && blocking.filter(({ vector }) => vector === 1).length >= REJECTED_FROM) return 'REJECT';
  return blocking.length > 0 ? 'REVISE' : 'APPROVED';
}

/** Adds unmet criteria as blocking findings. If a finding blocks already, they are taken to repeat that finding. */
export function withUnmet(findings: Finding[], unmet: Omit<Finding, 'severity'>[]): Finding[] {
  return findings.some(isBlocking)
    ? findings
    : [...findings, ...unmet.map((each) => ({ ...each, severity: 'blocking' as const }))];
}
