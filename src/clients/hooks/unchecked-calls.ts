import { findProject } from '../../project/project.ts';
import { rosterFile } from '../../project/roster-file.ts';
import { guardedPathsIn } from './guarded-paths.ts';
import { describeToolCall } from './tool-calls.ts';

export interface ToolEvent {
  tool_name?: string;
  tool_input?: object;
  cwd?: string;
}

/** Whether a call is safe without the server: its member has no task, role or restriction, and it writes nothing guarded. */
export function needsNoCheck({ tool_name: tool = '', tool_input: input, cwd = process.cwd() }: ToolEvent): boolean {
  const project = findProject(process.cwd(), process.env);
  const entry = rosterFile(project.stateDir).value.find(({ token }) => token === process.env.CREW_TOKEN);
  if (!entry || entry.role || entry.task || entry.run || entry.permissions === 'read-only') return false;
  const { writes } = describeToolCall(tool, { ...input }, cwd);
  return entry.permissions === 'trust' || guardedPathsIn(writes, project, process.env, entry.cwd).length === 0;
}
