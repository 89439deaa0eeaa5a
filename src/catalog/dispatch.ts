// Loads commands by name, for the shell, the members' tools and the dashboard's jobs.

import type { Command } from '../protocol/command.ts';
import { extensions } from '../tasks/extensions.ts';
import { LOCAL_COMMANDS } from './local.ts';
import { SERVER_COMMANDS } from './server.ts';

export type Registry = Record<string, () => Promise<{ default: unknown }>>;

export const COMMANDS: Registry = { ...SERVER_COMMANDS, ...LOCAL_COMMANDS };

extensions.load = async () => (await import('./extensions.ts')).TASK_EXTENSIONS;

export async function loadCommand(name: string, registry = COMMANDS): Promise<Command> {
  return (await registry[name]!()).default as Command;
}

/** Every command with its name. It takes a tenth of a second, so only help, completion and the tools do this. */
export function loadCommands(registry = COMMANDS): Promise<[name: string, command: Command][]> {
  return Promise.all(Object.keys(registry).map(async (name) => [name, await loadCommand(name, registry)]));
}
