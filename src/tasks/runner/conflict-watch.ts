import { dirname, join } from 'node:path';
import { ANY_FILE, watchFile } from '../../base/watch-file.ts';
import type { Members } from '../../crew/members.ts';
import type { Conflict } from '../../protocol/tasks.ts';
import { rivalsAmong } from '../worktrees/conflicts.ts';
import { Alarm } from './alarm.ts';
import type { TaskWatch } from './task-watch.ts';

/** Gathers a burst of changes, and bounds the time that git spends on this. */
const PAUSE_MS = 1000;
/** An agent edits for minutes without a sign. */
const WHILE_WORKING_MS = 20_000;

/** Finds out, after turns, commits and changes to tasks, whether two live branches would conflict. */
export class ConflictWatch {
  readonly #tasks: TaskWatch;
  readonly #members: Members;
  readonly #find: () => Promise<Conflict[]>;
  #refs: { path: string; stop(): void } | undefined;
  readonly #alarm = new Alarm(() => {
    // A look that fails leaves the last warnings standing.
    this.#last = this.#last.then(() => this.#look()).catch(() => {});
  });
  #last: Promise<void> = Promise.resolve();

  constructor(tasks: TaskWatch, members: Members, find: () => Promise<Conflict[]>) {
    this.#tasks = tasks;
    this.#members = members;
    this.#find = find;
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
    const { repository, tasks } = this.#tasks;
    if (!repository || this.#alarm.isStopped) return;
    const hasRivals = rivalsAmong(repository, tasks).length > 0;
    const path = join(
      dirname(repository.project.stateDir),
      'refs/heads',
      dirname(`${repository.config.branchPrefix}x`),
      ANY_FILE,
    );
    if (hasRivals && path !== this.#refs?.path) {
      this.#refs?.stop();
      this.#refs = { path, stop: watchFile(path, () => this.#alarm.ringIn(PAUSE_MS)) };
    }
    if (hasRivals && this.#members.all.some(({ state }) => state === 'working')) this.#alarm.ringIn(WHILE_WORKING_MS);
    this.#tasks.setConflicts(hasRivals ? await this.#find() : []);
  }
}
