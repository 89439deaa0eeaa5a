// A task's touches: the times that it needed the person. Decisions are seen in the ledger. Dialogs and requests are
// noted in a file beside it, because a revision for each would outdate a running gate and reset the reminders. The
// next revision takes them in.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../base/attempt.ts';
import { Stored } from '../base/stored.ts';
import type { Project } from '../project/project.ts';
import { PERSON } from '../protocol/members.ts';
import { touchesSchema } from '../protocol/task-record.ts';
import type { TaskRecord, Touch } from '../protocol/tasks.ts';
import { oneLine } from '../protocol/text.ts';
import { readRecord } from './ledger.ts';

const MAX_DETAIL_LENGTH = 160;

const folderOf = ({ stateDir }: Project) => join(stateDir, 'touches');
/** Only the server writes it. A count is not worth stopping a task for, so a damaged file is ignored. */
const notedFile = (project: Project, id: string) =>
  new Stored(join(folderOf(project), `${id}.json`), touchesSchema, [], { isDisposable: true });

/** All of a task's touches, oldest first. */
export function touchesOf(project: Project, record: TaskRecord): Touch[] {
  const known = record.touches ?? decisionsBefore(project, record);
  const keys = new Set(known.map(({ key }) => key));
  return [...known, ...notedFile(project, record.id).value.filter(({ key }) => !keys.has(key))];
}

/** The touches that a new revision holds. */
export function touchesAfter(project: Project, before: TaskRecord, after: TaskRecord): Touch[] {
  return [...touchesOf(project, before), ...decisionIn(before, after)];
}

/** Notes a dialog or a request of a task's member, unless one with this key is noted already. */
export function noteTouch(project: Project, id: string, key: string, kind: Touch['kind'], detail: string): void {
  const file = notedFile(project, id);
  if (file.value.some((known) => known.key === key)) return;
  mkdirSync(folderOf(project), { recursive: true, mode: 0o700 });
  file.save([...file.value, { ...touch(kind, new Date().toISOString(), detail), key }]);
}

function touch(kind: Touch['kind'], at: string, detail?: string): Touch {
  return { kind, at, ...(detail && { detail: oneLine(detail, MAX_DETAIL_LENGTH) }) };
}

/** For a ledger that an earlier version wrote, which counted nothing. */
function decisionsBefore(project: Project, record: TaskRecord): Touch[] {
  const decisions: Touch[] = [];
  for (let later: TaskRecord | undefined = record; later?.revision; ) {
    const revision: number = later.revision - 1;
    const earlier = attempt(() => readRecord(project, record.id, revision));
    decisions.unshift(...decisionIn(earlier ?? later, later));
    later = earlier;
  }
  return decisions;
}

/** The person's decision that led from one revision to the next, if one did. Starting a task is part of approving it. */
function decisionIn(before: TaskRecord, after: TaskRecord): Touch[] {
  const { event, by, at, verdict } = after;
  const as = (kind: Touch['kind'], detail?: string) => [touch(kind, at, detail)];
  // Only the person begins these, though the runner may finish them.
  if (event === 'close') return as('merge');
  if (event === 'undo') return as('undo');
  if (by !== PERSON.name) return [];
  // A gate that the person runs sends work back, or blocks it, in their name.
  const isByGate = after.gateFailures > before.gateFailures || after.hasHeardOfLeftOut !== before.hasHeardOfLeftOut;
  switch (event) {
    case 'approve':
      return as('approval');
    case 'answer':
      return as('answer', before.question?.text);
    case 'retry':
      return as('unblocking', before.blocked?.reason);
    case 'reassign':
      // A blocked task is retried next, which counts.
      return before.blocked ? [] : as('other client');
    case 'send back':
      return isByGate ? [] : as('send-back', after.feedback);
    case 'pass':
      return as('review');
    case 'block':
      return verdict && !before.verdict ? as('review', verdict.message) : [];
    case 'push':
      // Each push has two revisions, and the second has its pull request.
      return JSON.stringify(after.pull) === JSON.stringify(before.pull) ? [] : as('merge', 'by pull request');
    case 'deploy':
      return before.event === 'deploy' ? as('deploy') : [];
    case 'prove':
      return as('proof');
    case 'drop':
      return as('drop');
    default:
      return [];
  }
}
