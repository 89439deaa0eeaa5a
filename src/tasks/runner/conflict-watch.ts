import { dirname, join } from 'node:path';
import { ANY_FILE, watchFile } from '../../base/watch-file.ts';
import type { Members } from '../../crew/members.ts';
import type { Conflict } from '../../protocol/tasks.ts';
import { overlappingBranches } from '../worktrees/conflicts.ts';
import { Alarm } from './alarm.ts';
import type { TaskWatch } from './task-watch.ts';

/** Gathers a burst of changes, and bounds the time that git spends on this. */
const PAUSE_MS = 1000;
/** How often to check while an agent works, since its edits cause no event. */
const WHILE_WORKING_MS = 20_000;

/** Finds out, after turns, commits and changes to tasks, whether two live branches would conflict. */
export class ConflictWatch {
  #refs: { path: string; stop(): void } | undefined;
  readonly #alarm = new Alarm(() => {
    // If a check fails, the last warnings stay.
    this.#last = this.#last.then(() => this.#look()).catch(() => {});
  });
  #last: Promise<void> = Promise.resolve();

  constructor(
    private readonly tasks: TaskWatch,
    private readonly members: Members,
    private readonly find: () => Promise<Conflict[]>,
  ) {
    tasks.on('read', () => this.#alarm.ringIn(PAUSE_MS));
    members.on('change', () => this.#alarm.ringIn(PAUSE_MS));
    this.#alarm.ringIn(PAUSE_MS);
  }

  stop(): void {
    this.#alarm.stop();
    this.#refs?.stop();
  }

  async #look(): Promise<void> {
    this.#alarm.reset();
    const { repository, tasks } = this.tasks;
    if (!repository || this.#alarm.isStopped) return;
    const hasOverlap = overlappingBranches(repository, tasks).length > 0;
    const branchFolder = dirname(`${repository.config.branchPrefix}x`);
    const path = join(dirname(repository.project.stateDir), 'refs/heads', branchFolder, ANY_FILE);
    if (hasOverlap && path !== this.#refs?.path) {
      this.#refs?.stop();
      this.#refs = { path, stop: watchFile(path, () => this.#alarm.ringIn(PAUSE_MS)) };
    }
    if (hasOverlap && this.members.all.some(({ state }) => state === 'working')) this.#alarm.ringIn(WHILE_WORKING_MS);
    this.tasks.setConflicts(hasOverlap ? await this.find() : []);
  }
}
