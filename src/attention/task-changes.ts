import { join } from 'node:path';
import * as z from 'zod/mini';
import { Stored } from '../base/stored.ts';
import type { TaskInfo } from '../protocol/tasks.ts';

/** Finds the tasks that have moved. Commands also move tasks without a server, so the last stages are kept on disk. */
export class TaskChanges {
  readonly #file: Stored<Record<string, string> | null>;

  constructor(stateDir: string) {
    const schema = z.nullable(z.record(z.string(), z.string()));
    this.#file = new Stored(join(stateDir, 'task-stages.json'), schema, null, { isDisposable: true });
  }

  /** The tasks that are at another stage than at the last call. The very first call returns none. */
  take(tasks: TaskInfo[]): TaskInfo[] {
    const known = this.#file.value;
    const moved = tasks.filter((task) => known?.[task.id] !== storedStage(task));
    if (moved.length > 0 || !known)
      this.#file.save({ ...known, ...Object.fromEntries(moved.map((task) => [task.id, storedStage(task)])) });
    return known ? moved : [];
  }
}

export const stageName = ({ status, stage, merged }: TaskInfo): string =>
  merged ? 'merged' : stage === 'dropped' ? stage : status;

/** The format of task-stages.json, which is never shown. With another format, every task would seem to have moved. */
const storedStage = (task: TaskInfo) => stageName(task) + (task.waitsFor ? `, and waits for ${task.waitsFor}` : '');
