// The members' tools for a process that runs them itself: `crew mcp`, or pi.
import type { Job } from '../crew/tools/job-tools.ts';
import { type Perform, toolsOf } from '../crew/tools/tool.ts';
import type { Command, Tool } from '../protocol/command.ts';
import { loadCommands } from './dispatch.ts';

/** Returns the function that gives a job's tools, or all tools for no job. */
export async function loadTools(): Promise<(job?: Job) => Tool[]> {
  const commands = await loadToolCommands();
  return (job) => toolsOf(commands, job, performer);
}

function performer(name: string, command: Command): Perform {
  return (args, { signal }) => command.perform(args, { name, progress() {}, tool: { signal } });
}

export async function loadToolCommands(): Promise<[name: string, command: Command][]> {
  return (await loadCommands()).filter(([, { isTool }]) => isTool);
}
