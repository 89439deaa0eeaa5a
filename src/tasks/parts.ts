// The server's parts that take tasks forward.
import type { CrewParts } from '../crew/call.ts';
import type { Jobs } from '../project/jobs.ts';
import type { Runner } from './runner/runner.ts';
import type { TaskWatch } from './runner/task-watch.ts';

export interface TaskParts extends CrewParts {
  tasks: TaskWatch;
  runner: Runner;
  jobs: Jobs;
}
