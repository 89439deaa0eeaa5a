// Loads commands by name, for the shell, the members' tools and the dashboard's jobs.
import type { Command } from '../protocol/command.ts';
import { LOCAL_COMMANDS } from './local.ts';
import { SERVER_COMMANDS } from './server.ts';

export type Registry = Record<string, () => Promise<{ default: unknown }>>;

export const COMMANDS: Registry = { ...SERVER_COMMANDS, ...LOCAL_COMMANDS };

export async function loadCommand(name: string, registry = COMMANDS): Promise<Command> {
  // Hooks skip the extensions: they do not use them, and an agent's turn waits for each hook.
  if (name in LOCAL_COMMANDS && !name.startsWith('hook ')) await import('./extensions.ts');
  return (await registry[name]!()).default as Command;
}

/** Every command with its name. It takes a tenth of a second, so only help, completion and the tools do this. */
export function loadCommands(registry = COMMANDS): Promise<[name: string, command: Command][]> {
  return Promise.all(Object.keys(registry).map(async (name) => [name, await loadCommand(name, registry)]));
}
