// The members' tools for a process that runs them itself: `crew mcp`, or pi.
import { toolOf } from '../crew/tools/tool.ts';
import type { Command, Tool } from '../protocol/command.ts';
import { loadCommands } from './dispatch.ts';

export async function loadTools(): Promise<Tool[]> {
  return (await loadToolCommands()).map(([name, command]) =>
    toolOf(name, command, (args, { signal }) => command.perform(args, { name, progress() {}, tool: { signal } })),
  );
}

export async function loadToolCommands(): Promise<[name: string, command: Command][]> {
  return (await loadCommands()).filter(([, { isTool }]) => isTool);
}
