import type { Project } from '../../core/project.ts';
import type { Records } from '../../crew/records/records.ts';
import type { Args, LocalOperation } from '../../protocol/operations.ts';
import type { Outcome } from '../outcome.ts';

export interface Context {
  project: Project;
  records: Records;
}

export type LocalHandlers = {
  [Op in Exclude<LocalOperation, 'mcp'>]: (args: Args<Op>, context: Context) => Outcome | Promise<Outcome>;
};
