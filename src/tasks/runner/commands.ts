import type { CrewCommand } from '../../crew/crew-command.ts';
import { RUNNER } from '../../protocol/members.ts';
import type { Card } from '../../protocol/tasks.ts';
import type { Environment } from '../../protocol/wire.ts';

/** Runs a task command in crew's own name. */
export function runAsCrew(command: CrewCommand, args: string[], env: Environment | undefined): Promise<string> {
  return command.run(args, { ...env, CREW_AGENT: RUNNER.name });
}

export async function readCard(command: CrewCommand, id: string, env: Environment | undefined): Promise<Card> {
  return JSON.parse(await runAsCrew(command, ['card', id, '--json'], env));
}
