import { runProgram } from '../../base/run-program.ts';
import { asCaller } from '../../project/ask-server.ts';
import { findProject, type Project } from '../../project/project.ts';
import type { Words } from '../../protocol/command.ts';
import { CrewError, codeOf, EXIT } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import { Crews } from '../crews.ts';
import { isName, nameKey } from '../names.ts';
import { readMembership } from '../stations/membership.ts';
import { isThisStation, stationName } from '../stations/names.ts';
import { requireTerminal, runView } from './view.ts';

const SSH_FAILED = 255;

/** `attach CREW:NAME` and `attach HOST:CREW:NAME`. */
export async function attachByAddress(address: string, noResize: boolean | undefined): Promise<Words> {
  const [name = '', crew = '', station, ...excess] = address.split(':').reverse();
  // ssh hands its command to a shell. A well-formed name has no character that is special there.
  if (excess.length > 0 || !isName(name) || !isName(crew))
    throw new CrewError(`"${oneLine(address, 80)}" is not an address. Write NAME, CREW:NAME or HOST:CREW:NAME.`);
  const joinedAs = readMembership(findProject(process.cwd(), process.env))?.station;
  if (station !== undefined && !isThisStation(station, joinedAs))
    return overSsh(stationName(station), ['crew', 'attach', `${crew}:${name}`, ...(noResize ? ['--no-resize'] : [])]);

  const project = crewCalled(crew);
  const words = await runView(project, asCaller({ op: 'attach', args: { name, noResize } }), false);
  if (!words) throw new CrewError(`${project.name} is not running. Run crew resume in ${project.root}.`);
  return words;
}

/** Other stations know a renamed crew by the name that it joined with. */
function crewCalled(name: string): Project {
  const crews = new Crews(process.env);
  const { all } = crews;
  const isIt = (known = '') => nameKey(known) === nameKey(name);
  if (all.some((crew) => isIt(crew.name))) return crews.get(name);
  return all.find((crew) => isIt(readMembership(crew)?.crew)) ?? crews.get(name);
}

/** The host is what the person typed, resolved by the person's ssh configuration. No other station can influence it. */
function overSsh(host: string, command: string[]): Words {
  requireTerminal('attach');
  const { status, error } = runProgram('ssh', ['-t', '--', host, ...command], { stdio: 'inherit' });
  if (error) throw new CrewError(`Cannot run ssh (${codeOf(error)}). Install OpenSSH's client.`, 'unreachable');
  if (status === SSH_FAILED)
    throw new CrewError(`ssh did not reach ${host}. Add "Host ${host}" to ~/.ssh/config.`, 'unreachable');
  return { exitCode: status ?? EXIT.failed };
}
