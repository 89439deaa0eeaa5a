// Whether a task's terms have changed since its approval. The hooks load terms.ts, so the Markdown lexer stays out of it.

import { specLinesIn, textOf, withoutSections } from '../base/markdown.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Terms } from '../protocol/tasks.ts';
import type { Task } from './task.ts';

/** Sections that people and agents add to as the work goes on. */
const NOTES = /^## +(review rounds|graph writes proposed|worker notes|notes|blocked)$/i;

/** The spec or the commands are no longer those that were approved. Mirrored keys, ticks and notes are no change. */
export function needsApprovalAgain({ record: { approved }, proposed }: Task): boolean {
  if (!approved || !proposed || JSON.stringify(approved) === JSON.stringify(proposed)) return false;
  return normalizedTerms(approved) !== normalizedTerms(proposed);
}

export function normalizedTerms(terms: Terms): string {
  const spec = textOf(withoutSections(specLinesIn(terms.spec), NOTES))
    .replace(/^(\s*[-*] )\[[xX]\]/gm, '$1[ ]')
    .replace(/\s+/g, ' ')
    .trim();
  return JSON.stringify({ ...terms, spec });
}

export function requireCurrentApproval(task: Task): void {
  if (needsApprovalAgain(task))
    throw new CrewError(
      `The spec or the commands of task ${task.id} changed after it was approved. Run: crew approve ${task.id}`,
      'failed',
    );
}
