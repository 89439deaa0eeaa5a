// Stores the proposed graph writes until the lead or the person has applied them.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { withLock } from '../../base/lock.ts';
import { Stored } from '../../base/stored.ts';
import type { Project } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import { readRecord } from '../../tasks/ledger.ts';

/** A proposed write. An applied write stays in the file, so that proposing it again adds nothing. */
const writeSchema = z.object({
  id: z.number(),
  text: z.string(),
  /** The tasks that proposed it. */
  tasks: z.array(z.string()),
  isApplied: z.optional(z.boolean()),
});
type Write = z.infer<typeof writeSchema>;

const withSingleSpaces = (text: string) => text.replace(/\s+/g, ' ');

/** Keeps a task's proposals. Returns how many of them are new. */
export function keepWrites(project: Project, task: string, texts: string[]): Promise<number> {
  return change(project, (writes) => {
    const before = writes.length;
    const known = new Map(writes.map((write) => [withSingleSpaces(write.text), write]));
    for (const text of texts) {
      const write = known.get(withSingleSpaces(text)) ?? { id: writes.length + 1, text, tasks: [] };
      if (write.id > writes.length) writes.push(write);
      if (!write.tasks.includes(task)) write.tasks.push(task);
      known.set(withSingleSpaces(text), write);
    }
    return writes.length - before;
  });
}

/** The writes still to be applied. The writes of an undone task are left out until it is merged again. */
export function waitingWrites(project: Project): Write[] {
  return writesFile(project).value.writes.filter(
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
    const file = writesFile(project);
    const result = edit(file.value.writes);
    file.save(file.value);
    return result;
  });
}

function writesFile({ stateDir }: Project) {
  const schema = z.object({ writes: z.array(writeSchema) });
  return new Stored(join(stateDir, 'graph-writes.json'), schema, { writes: [] }, { isFlat: true });
}
