import { isHeld, serverLock } from '../../base/lock.ts';
import { confirm } from '../../base/prompt.ts';
import { asCaller, ask } from '../../project/ask-server.ts';
import { localCommand } from '../../project/local-command.ts';
import type { Outcome } from '../../protocol/command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { name, yes } from '../../protocol/params.ts';
import { Crews } from '../crews.ts';
import { readMembership } from '../stations/membership.ts';
import { isThisStation, notJoined } from '../stations/names.ts';

export default localCommand({
  summary: 'Forget a crew, so that no address reaches it; none of its files is deleted',
  topic: 'Crews',
  params: {
    crew: { ...name, help: 'STATION:CREW; localhost is this machine' },
    force: { type: 'boolean', help: 'Stop it first if it is running' },
    yes,
  },
  personOnly: true,
  doing: 'Forgetting the crew',

  async run({ crew: address, force, yes }, { project }): Promise<Outcome> {
    const [station, name, ...excess] = address.split(':');
    if (!station || !name || excess.length > 0)
      throw new CrewError('Write the crew as STATION:CREW, such as localhost:atlas.');
    const joinedAs = readMembership(project)?.station;
    if (!isThisStation(station, joinedAs)) {
      if (!joinedAs) throw notJoined(station);
      await confirm(`Forget the crew ${address}, and stop waiting for its receipts? Its files stay.`, yes);
      await ask(project, asCaller({ op: 'station forget', args: { crew: address } }), { mayStart: true });
      return { value: { name: address }, out: `Forgot ${address}. It is known again once it connects.\n` };
    }
    const crews = new Crews(process.env);
    const crew = crews.get(name);
    const isRunning = isHeld(serverLock(crew.stateDir).read());
    if (isRunning && !force)
      throw new CrewError(`${crew.name} is running. Stop it first, or add --force to have it stopped.`, 'failed');
    await confirm(`Forget the crew ${crew.name} in ${crew.root}? Its files stay.`, yes);
    if (isRunning) await ask(crew, { op: 'stop', args: {} });
    crews.forget(crew);
    return {
      value: { name: crew.name, root: crew.root },
      out: `Forgot ${crew.name}. It is known again once it is used.\n`,
    };
  },
});
