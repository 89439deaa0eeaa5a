// A task's card: its terms, its evidence and its diff, which the person decides on.

import { sha256 } from '../../base/sha256.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import type { ReviewCard } from '../../protocol/card.ts';
import { DIFF_LIMITS } from '../../protocol/diff.ts';
import { fitDiff } from '../../protocol/fit-diff.ts';
import { normalizedTerms } from '../changed-terms.ts';
import { staleness } from '../gate/gate.ts';
import { sandboxTerms } from '../gate/sandbox.ts';
import { changedBetween, filesOf } from '../gate/scope.ts';
import { patchUpTo, rangeOf, sizeOf } from '../review/changes.ts';
import { readNotes } from '../review/review-notes.ts';
import type { Task } from '../task.ts';
import { touchesOf } from '../touches.ts';
import { isBlind } from '../trust.ts';
import { tipOf } from '../worktrees/base.ts';
import { describeTask } from './board.ts';

const MAX_DIFF_LENGTH = 8 * 1024 * 1024;
/** A brief card includes the diff only up to this size. */
const BRIEF = { lines: 300, bytes: 64 * 1024 };

/** If the task waits for approval, the card shows the proposed terms instead of the approved ones. */
export function cardOf(task: Task, tasks: Task[], isBrief = false): ReviewCard {
  const { project, record } = task;
  const info = describeTask(task, tasks);
  const terms = (info.waitsFor === 'approval' && task.proposed) || task.terms;
  const shown = { ...task, terms };
  const range = rangeOf(shown);
  const changed = range ? changedBetween(task, project.root, range.from, range.head) : [];
  const size = range && changed.length > 0 ? sizeOf(shown, range) : { files: 0, added: 0, removed: 0 };
  const hasDiff = range && !(isBrief && size.files + size.added + size.removed > BRIEF.lines);
  const { text, isCut } = hasDiff
    ? patchUpTo(shown, range, isBrief ? BRIEF.bytes : DIFF_LIMITS.bytes)
    : { text: '', isCut: false };
  const fitted = fitDiff(text, MAX_DIFF_LENGTH);
  const cut = isBrief ? '' : `${fitted}\n… The rest is too long to show. See git diff ${terms.base}...${terms.branch}`;
  const canGoStale = info.waitsFor === 'merge' && checkoutOf(project, terms.branch);
  const stale = canGoStale && staleness(task, record.verdict!.commit);
  const touches = touchesOf(project, record);
  return {
    ...info,
    ...(stale && { stale, note: 'not ready to merge' }),
    terms: { ...terms, files: filesOf(shown) },
    seen: fingerprint(task),
    changed,
    question: record.question,
    gate: record.gate,
    verdict: record.verdict,
    gateChanges: record.stamp?.gateChanges,
    leftOut: record.stamp?.leftOut,
    sandbox:
      info.waitsFor === 'approval'
        ? sandboxTerms(task).text
        : record.isUnconfined
          ? 'None: its commands run unconfined.'
          : undefined,
    message: record.message,
    isGateBlind: isBlind(project, terms.verify) || undefined,
    // The card shows feedback only when there is no agent to send it to. A failed gate's output is shown anyway.
    feedback: record.crewing || record.gate?.ok === false || record.status !== 'building' ? undefined : record.feedback,
    grants: record.grants ?? [],
    touchCount: touches.length,
    touches,
    size,
    comments: readNotes(task).comments,
    hasBaseMoved: Boolean(range && !record.merged && tipOf(project.root, terms) !== range.from),
    diff: isCut ? cut : fitted,
  };
}

/** The card, which also says when the gate leaves the tests out. */
export async function fullCardOf(task: Task, tasks: Task[], isBrief = false): Promise<ReviewCard> {
  const card = cardOf(task, tasks, isBrief);
  // Loaded late, since reading commands needs yaml, which would slow every task command.
  const { skipsTests } = await import('../../project/gate-proposal/testless.ts');
  return skipsTests(task.project.root, card.terms) ? { ...card, isGateTestless: true } : card;
}

/** A hash of what the person decides about. `--seen` compares it, to refuse a decision about an older state. */
export function fingerprint({ proposed, terms, record, config }: Task): string {
  const shown = [
    normalizedTerms(proposed ?? terms),
    record.stamp?.commit,
    record.verdict,
    record.question,
    config.sandbox,
  ];
  return sha256(JSON.stringify(record.message ? [...shown, record.message] : shown));
}
