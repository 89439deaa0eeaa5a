import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { CONFIG_FILE } from '../../core/config/config.ts';
import type { Project } from '../../core/project.ts';
import { describeTask, inBoardOrder } from '../../core/tasks/board.ts';
import { ledgerDir } from '../../core/tasks/ledger.ts';
import { listTasks, openRepository, type Task, type TaskCache } from '../../core/tasks/task.ts';
import { ANY_FILE, watchFile } from '../../core/watch-file.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { TaskInfo } from '../../protocol/tasks.ts';

/** The tasks as the ledger and the main checkout have them, kept current. */
export class TaskWatch extends EventEmitter<{ change: [] }> {
  tasks: Task[] = [];
  infos: TaskInfo[] = [];
  faults: string[] = [];
  readonly #project: Project;
  readonly #stops: (() => void)[];
  /** Reading every task at each change would hold up the keys. */
  readonly #cache: TaskCache = new Map();
  #config = '';
  #folder: { path: string; stop(): void } | undefined;

  constructor(project: Project) {
    super();
    this.#project = project;
    this.#stops = [join(ledgerDir(project), ANY_FILE), join(project.root, CONFIG_FILE)].map((path) =>
      watchFile(path, () => this.reload()),
    );
    this.reload();
  }

  reload(): void {
    try {
      const repository = openRepository(this.#project);
      const config = JSON.stringify(repository.config);
      if (config !== this.#config) this.#cache.clear();
      this.#config = config;
      const path = join(this.#project.root, repository.config.tasksDir, ANY_FILE);
      if (path !== this.#folder?.path) {
        this.#folder?.stop();
        this.#folder = { path, stop: watchFile(path, () => this.reload()) };
      }
      ({ tasks: this.tasks, faults: this.faults } = listTasks(repository, this.#cache));
      this.infos = inBoardOrder(this.tasks.map((task) => describeTask(task, this.tasks)));
    } catch (error) {
      this.faults = [messageOf(error)];
    }
    this.emit('change');
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    this.#folder?.stop();
  }
}
