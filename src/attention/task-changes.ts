import { join } from 'node:path';
import * as z from 'zod/mini';
import { Stored } from '../base/stored.ts';
import type { TaskInfo } from '../protocol/tasks.ts';

const VERSION = 1;
const schema = z.nullable(z.record(z.string(), z.string()));

/** Which tasks have moved. Commands move them without a server too, so the stages last seen are kept on disk. */
export class TaskChanges {
  readonly #file: Stored<z.infer<typeof schema>>;

  constructor(stateDir: string) {
    this.#file = new Stored(join(stateDir, 'task-stages.json'), VERSION, schema, null, { isDisposable: true });
  }

  /** Those that are at another stage than at the last call. At the very first, none is news. */
  take(tasks: TaskInfo[]): TaskInfo[] {
    const known = this.#file.value;
    const moved = tasks.filter((task) => known?.[task.id] !== describeStage(task));
    if (moved.length > 0 || !known)
      this.#file.save({ ...known, ...Object.fromEntries(moved.map((task) => [task.id, describeStage(task)])) });
    return known ? moved : [];
  }
}

/** Completes "task 007 is …". */
export function describeStage({ status, stage, merged, waitsFor }: TaskInfo): string {
  const word = merged ? 'merged' : stage === 'dropped' ? stage : status;
  return waitsFor ? `${word}, and waits for ${waitsFor}` : word;
}
