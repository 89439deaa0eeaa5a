import { asCaller } from '../../../project/ask-server.ts';
import { findProject } from '../../../project/project.ts';
import type { Words } from '../../../protocol/command.ts';
import { CrewError } from '../../../protocol/errors.ts';
import type { Call } from '../../call.ts';
import { noServer } from '../../server-command.ts';
import { runView } from '../../views/view.ts';

export const noResize = { type: 'boolean', help: 'Watch without changing the size of any pane' } as const;

/** A caller at a real terminal is the person, even with an agent's variables set. A member's pane does not count. */
export function requireOwnTerminal({ member, openView }: Call): NonNullable<Call['openView']> {
  if (!openView) throw new CrewError('A view needs a terminal.');
  if (member)
    throw new CrewError(
      `This is ${member.name}'s pane, inside the crew already. Use the dashboard's keys, or another terminal.`,
    );
  return openView;
}

/** Lends this process's terminal to the server of the crew here. */
export async function lendTerminal(op: string, args: Record<string, unknown>, mayStart: boolean): Promise<Words> {
  const cwd = process.cwd();
  const project = findProject(cwd, process.env);
  const words = await runView(project, asCaller({ op, args, cwd }), mayStart);
  if (!words) throw noServer(project, args);
  return words;
}
