// The ledger holds the state of every task, as one file for each revision. Agents can edit a task's file, so only the ledger counts.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../base/files.ts';
import { Stored, unusable } from '../base/stored.ts';
import type { Project } from '../project/project.ts';
import { CrewError, codeOf } from '../protocol/errors.ts';
import { taskRecordSchema } from '../protocol/task-record.ts';
import type { TaskRecord } from '../protocol/tasks.ts';

export const ledgerDir = ({ stateDir }: Project): string => join(stateDir, 'tasks');
const pathOf = (project: Project, id: string, revision: number) => `${ledgerDir(project)}/${id}.${revision}.json`;

function revisionFile(project: Project, id: string, revision: number) {
  const path = pathOf(project, id, revision);
  return new Stored<TaskRecord | undefined>(path, taskRecordSchema, undefined, { isFlat: true });
}

/** The latest revision of each task that has any. */
export function latestRevisions(project: Project): Map<string, number> {
  const latest = new Map<string, number>();
  for (const name of namesIn(ledgerDir(project))) {
    const [id = '', revision, ending] = name.split('.');
    if (ending === 'json') latest.set(id, Math.max(latest.get(id) ?? 0, Number(revision)));
  }
  return latest;
}

/** Revisions have no gaps, so one task's latest is found in a few looks, however long the whole ledger is. */
function latestRevision(project: Project, id: string): number {
  let latest = 0;
  for (let step = 1; step >= 1; ) {
    const isThere = existsSync(pathOf(project, id, latest + step));
    latest += isThere ? step : 0;
    step *= isThere ? 2 : 0.5;
  }
  return latest;
}

export function readRecord(
  project: Project,
  id: string,
  revision = latestRevision(project, id),
): TaskRecord | undefined {
  if (revision === 0) return undefined;
  const { value } = revisionFile(project, id, revision);
  if (!value) throw unusable(pathOf(project, id, revision));
  return value;
}

/** Each revision is a file of its own that appears whole and never changes, so of two writers exactly one succeeds. */
export function appendRecord(project: Project, record: TaskRecord): void {
  mkdirSync(ledgerDir(project), { recursive: true, mode: 0o700 });
  try {
    revisionFile(project, record.id, record.revision).create(record);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    throw new CrewError(`Task ${record.id} changed meanwhile. Look at it, and try again.`, 'outdated');
  }
}
