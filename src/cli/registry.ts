import { COMMANDS, type Registry } from '../catalog/dispatch.ts';

/** The shell's commands: all of crew's, and those that are about the command line itself. */
export const SHELL_COMMANDS: Registry = {
  ...COMMANDS,
  commands: () => import('./commands/commands.ts'),
  completion: () => import('./commands/completion.ts'),
  complete: () => import('./commands/complete.ts'),
  mcp: () => import('./commands/mcp.ts'),
};
