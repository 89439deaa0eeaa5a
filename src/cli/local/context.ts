import type { Records } from '../../crew/records/records.ts';
import type { Project } from '../../project/project.ts';
import type { Args, LocalOperation } from '../../protocol/operations.ts';
import type { Outcome } from '../../protocol/outcome.ts';
import type { Caller } from '../who.ts';

export interface Context {
  project: Project;
  records: Records;
  caller: Caller;
}

/** The others concern no project, or have a bundle of their own. */
export type ProjectOperation = Exclude<LocalOperation, 'mcp' | 'commands' | 'completion' | 'complete'>;

export type LocalHandlers = {
  [Op in ProjectOperation]: (args: Args<Op>, context: Context) => Outcome | Promise<Outcome>;
};
