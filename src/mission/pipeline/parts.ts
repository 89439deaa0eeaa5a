import type { TaskParts } from '../../tasks/parts.ts';
import type { Runs } from './runs.ts';

/** The server's parts that take pipelines forward. */
export interface PipelineParts extends TaskParts {
  runs: Runs;
}
