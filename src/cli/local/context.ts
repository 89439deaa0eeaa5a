import type { Project } from '../../core/project.ts';
import type { Records } from '../../crew/records/records.ts';
import type { Args, LocalOperation } from '../../protocol/operations.ts';
import type { Outcome } from '../outcome.ts';
import type { Caller } from '../who.ts';

export interface Context {
  project: Project;
  records: Records;
  caller: Caller;
}

export type LocalHandlers = {
  [Op in Exclude<LocalOperation, 'mcp'>]: (args: Args<Op>, context: Context) => Outcome | Promise<Outcome>;
};
