import { join } from 'node:path';
import { readBounded, replaceFile } from '../../base/files.ts';
import { withLock } from '../../base/lock.ts';
import type { Project } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import { readRecord } from '../../tasks/ledger.ts';

const MAX_BYTES = 64 * 1024 * 1024;

/** A proposed write. It stays after it is applied, so that proposing it again adds nothing. */
export interface Write {
  id: number;
  text: string;
  /** The tasks that proposed it. */
  tasks: string[];
  isApplied?: boolean;
}

const pathOf = ({ stateDir }: Project) => join(stateDir, 'graph-writes.json');
const normalizedTerms = (text: string) => text.replace(/\s+/g, ' ');

/** Keeps a task's proposals. Returns how many of them are new. */
export function keepWrites(project: Project, task: string, texts: string[]): Promise<number> {
  return change(project, (writes) => {
    const before = writes.length;
    const known = new Map(writes.map((write) => [normalizedTerms(write.text), write]));
    for (const text of texts) {
      const write = known.get(normalizedTerms(text)) ?? { id: writes.length + 1, text, tasks: [] };
      if (write.id > writes.length) writes.push(write);
      if (!write.tasks.includes(task)) write.tasks.push(task);
      known.set(normalizedTerms(text), write);
    }
    return writes.length - before;
  });
}

/** What a task that was undone has proposed is held back until it is merged again. */
export function waitingWrites(project: Project): Write[] {
  return readWrites(project).filter(
    ({ isApplied, tasks }) => !isApplied && tasks.some((id) => readRecord(project, id)?.merged),
  );
}

export function markApplied(project: Project, ids: string[]): Promise<void> {
  return change(project, (writes) => {
    for (const id of ids) {
      const write = writes.find((each) => each.id === Number(id));
      if (!write) throw new CrewError(`There is no write "${id}", so nothing was marked. See crew graph writes.`);
      write.isApplied = true;
    }
  });
}

function change<T>(project: Project, edit: (writes: Write[]) => T): Promise<T> {
  return withLock(project.stateDir, 'graph-writes', () => {
    const writes = readWrites(project);
    const result = edit(writes);
    replaceFile(pathOf(project), JSON.stringify({ version: 1, writes }, null, 2), { flush: true });
    return result;
  });
}

/** Not through `Stored`, which would load zod into the task commands. */
function readWrites(project: Project): Write[] {
  const bytes = readBounded(pathOf(project), MAX_BYTES);
  if (!bytes) return [];
  try {
    const { version, writes } = JSON.parse(bytes.toString()) as { version: number; writes: Write[] };
    if (version === 1 && Array.isArray(writes)) return writes;
  } catch {
    // Reported below.
  }
  throw new CrewError(
    `Cannot use ${pathOf(project)}: it is damaged, or from a newer crew. Move it away.`,
    'unreachable',
  );
}
