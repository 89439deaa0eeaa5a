// A command that is newer than its crew's server offers to move the crew to its own version.
import { version } from '../../package.json';
import { attempt } from '../base/attempt.ts';
import { isHeld, serverLock } from '../base/lock.ts';
import { agrees } from '../base/prompt.ts';
import { hasTerminal, warn } from '../base/stdio.ts';
import { hasAgentMarker } from '../project/environment.ts';
import { findProject } from '../project/project.ts';
import { restartServer } from '../project/restart-server.ts';
import { kindOf } from '../protocol/errors.ts';

const ASKS_FIRST = ['dashboard', 'attach'];
const NEVER_OFFERS = /^(restart|stop|hook .*|mcp|complete)$/;

/** A view asks before it opens. Any other command asks only if the server did not understand it, and else leaves a note. */
export async function withRestartOffer<T>(name: string, perform: () => Promise<T>): Promise<T> {
  const { env } = process;
  const isPerson = hasTerminal() && !env.CREW_AGENT && !hasAgentMarker(env) && !NEVER_OFFERS.test(name);
  const project = isPerson ? attempt(() => findProject(process.cwd(), env)) : undefined;
  const lock = project && serverLock(project.stateDir).read();
  const isOlder = lock?.version && lock.version.localeCompare(version, 'en', { numeric: true }) < 0 && isHeld(lock);
  if (!project || !isOlder) return perform();

  const news = `This crew still runs on crew ${lock.version}, and ${version} is installed.`;
  const offer = async () =>
    (await agrees(`${news} Restart crew now? The members keep running.`)) && restartServer(project);
  if (ASKS_FIRST.includes(name)) await offer();
  try {
    const outcome = await perform();
    if (!ASKS_FIRST.includes(name)) warn(`crew: ${news} crew restart changes that, and the members keep running.`);
    return outcome;
  } catch (error) {
    if (kindOf(error) === 'other version' && (await offer())) return perform();
    throw error;
  }
}
