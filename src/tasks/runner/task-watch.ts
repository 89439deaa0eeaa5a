import { EventEmitter } from 'node:events';
import { dirname, join, resolve } from 'node:path';
import { ANY_FILE, watchFile } from '../../base/watch-file.ts';
import { CONFIG_FILE } from '../../project/config/config.ts';
import type { Project } from '../../project/project.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Conflict, TaskInfo } from '../../protocol/tasks.ts';
import { describeTask, inBoardOrder } from '../board/board.ts';
import { ledgerDir } from '../ledger.ts';
import { plansOf } from '../plans/plan.ts';
import { listingsOf, openRepository, type Repository, readEach, type Task } from '../task.ts';
import { idOf } from '../terms.ts';
import { withWarnings } from '../worktrees/conflicts.ts';

/**
 * Keeps the tasks current from the ledger and the main checkout. Emits `read` after each read, and `change` if a view
 * would differ.
 */
export class TaskWatch extends EventEmitter<{ read: []; change: [] }> {
  tasks: Task[] = [];
  infos: TaskInfo[] = [];
  faults: string[] = [];
  conflicts: Conflict[] = [];
  repository: Repository | undefined;
  readonly #stops: (() => void)[];
  #folder: { path: string; stop(): void } | undefined;
  #isBroken = false;
  #described = new Map<string, { task: Task; info: TaskInfo; text: string }>();

  constructor(private readonly project: Project) {
    super();
    this.#stops = [
      watchFile(join(ledgerDir(project), ANY_FILE), (names) => this.#follow(names)),
      watchFile(join(project.root, CONFIG_FILE), () => this.reload()),
    ];
    this.reload();
  }

  /** Reads these tasks again, or else all of them. Reading all at each change would delay the person's key presses. */
  reload(only?: string[]): void {
    const before = this.faults.join();
    // After a fault in the configuration, nothing that was read can be kept.
    const ids = this.#isBroken ? undefined : only;
    this.#isBroken = false;
    try {
      const repository = (ids && this.repository) || this.#open();
      const changed = new Set(ids);
      const known = (id: string) => (ids && !changed.has(id) ? this.#described.get(id)?.task : undefined);
      const listings = listingsOf(repository);
      ({ found: this.tasks, faults: this.faults } = readEach(listings, ({ id, load }) => known(id) ?? load()));
    } catch (error) {
      this.#isBroken = true;
      this.faults = [messageOf(error)];
    }
    const hasChanged = this.#describe() || before !== this.faults.join();
    this.emit('read');
    if (hasChanged) this.emit('change');
  }

  setConflicts(conflicts: Conflict[]): void {
    if (JSON.stringify(conflicts) === JSON.stringify(this.conflicts)) return;
    this.conflicts = conflicts;
    this.#arrange();
    this.emit('change');
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    this.#folder?.stop();
  }

  #follow(names: string[] | undefined): void {
    this.reload(names && [...new Set(names.flatMap((name) => /^\d+/.exec(name)?.map(idOf) ?? []))]);
  }

  #open(): Repository {
    this.repository = openRepository(this.project);
    const { tasksDir, plansDir } = this.repository.config;
    const planFiles = plansOf(this.repository).flatMap((plan) => [plan, ...plan.maps]);
    const folders = [tasksDir, plansDir, ...planFiles.map(({ path }) => dirname(path))];
    const paths = [...new Set(folders.map((dir) => resolve(this.project.root, dir, ANY_FILE)))];
    const path = paths.join();
    if (path !== this.#folder?.path) {
      this.#folder?.stop();
      // A change to a plan may raise or settle a question on any task.
      const stops = paths.map((each, index) => watchFile(each, (names) => this.#follow(index ? undefined : names)));
      this.#folder = { path, stop: () => void stops.map((stop) => stop()) };
    }
    return this.repository;
  }

  /** True when any row differs. Only an approved task's row depends on other tasks. */
  #describe(): boolean {
    let hasChanged = this.tasks.length !== this.#described.size;
    const rows = this.tasks.map((task) => {
      const known = this.#described.get(task.id);
      if (known?.task === task && task.record.status !== 'approved') return known;
      const info = describeTask(task, this.tasks);
      const text = JSON.stringify(info);
      hasChanged ||= text !== known?.text;
      return { task, info, text };
    });
    this.#described = new Map(rows.map((row) => [row.task.id, row]));
    if (hasChanged) this.#arrange();
    return hasChanged;
  }

  #arrange(): void {
    this.infos = withWarnings(inBoardOrder([...this.#described.values()].map(({ info }) => info)), this.conflicts);
  }
}
