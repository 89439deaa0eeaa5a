import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFile, namesIn } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { CrewError, codeOf } from '../protocol/errors.ts';
import type { TaskRecord } from '../protocol/tasks.ts';

export const ledgerDir = ({ stateDir }: Project): string => join(stateDir, 'tasks');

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
  const dir = ledgerDir(project);
  let latest = 0;
  for (let step = 1; step >= 1; ) {
    const isThere = existsSync(`${dir}/${id}.${latest + step}.json`);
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
  const path = join(ledgerDir(project), `${id}.${revision}.json`);
  try {
    const record = JSON.parse(readFileSync(path, 'utf8')) as TaskRecord;
    if (record.version === 1) return record;
  } catch {
    // Reported below.
  }
  throw new CrewError(
    `${path} is damaged, or was written by a newer crew. Upgrade crew, or move the file away.`,
    'unreachable',
  );
}

/** Each revision is a file of its own that appears whole and never changes, so of two writers exactly one succeeds. */
export function appendRecord(project: Project, record: TaskRecord): void {
  const dir = ledgerDir(project);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  try {
    createFile(join(dir, `${record.id}.${record.revision}.json`), JSON.stringify(record), { flush: true });
  } catch (error) {
    throw codeOf(error) === 'EEXIST'
      ? new CrewError(`Task ${record.id} changed meanwhile. Look at it, and try again.`, 'outdated')
      : error;
  }
}
