import { existsSync, mkdirSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { ask } from '../../core/ask-server.ts';
import { sharedFolder } from '../../core/project.ts';
import { isHeld, readLock } from '../../core/server-lock.ts';
import { Crews, requireThisStation } from '../../crew/crews.ts';
import { TEMPLATES } from '../../crew/records/records.ts';
import { CrewError } from '../../protocol/errors.ts';
import { hasTerminal } from '../run.ts';
import type { LocalHandlers } from './context.ts';

export const crewHandlers = {
  async init({ name, force }, { project, records }) {
    mkdirSync(project.stateDir, { recursive: true, mode: 0o700 });
    // A running server has to hear of a new name.
    if (name !== undefined) await ask(project, { op: 'rename', args: { name } });
    const crew = new Crews(process.env).register(project, name);
    sharedFolder(project, 'kb');
    const changes = [...TEMPLATES.keys()].flatMap((record) => {
      const path = records.pathOf(record);
      const isNew = !existsSync(path);
      const backup = isNew || force ? records.restore(record) : undefined;
      return isNew ? `Wrote ${path}.` : backup ? `Refreshed ${path}; yours is kept as ${backup}.` : [];
    });
    const lines = [`This crew is named ${crew.name}. Its notes go in ${project.sharedDir}/kb.`, ...changes];
    return { value: { name: crew.name, root: crew.root, changes }, out: `${lines.join('\n')}\n` };
  },

  async delete({ crew: address, force, yes }) {
    const [station, name, ...excess] = address.split(':');
    if (!station || !name || excess.length > 0)
      throw new CrewError('Write the crew as STATION:CREW, such as localhost:atlas.');
    requireThisStation(station);
    const crews = new Crews(process.env);
    const crew = crews.get(name);
    const isRunning = isHeld(readLock(crew.stateDir));
    if (isRunning && !force)
      throw new CrewError(`${crew.name} is running. Stop it first, or add --force to have it stopped.`, 'failed');
    if (!yes && !(await confirm(`Forget the crew ${crew.name} in ${crew.root}? Its files stay.`)))
      throw new CrewError('Nothing was changed.', 'failed');
    if (isRunning) await ask(crew, { op: 'stop', args: {} });
    crews.forget(crew);
    return {
      value: { name: crew.name, root: crew.root },
      out: `Forgot ${crew.name}. It is known again once it has a member.\n`,
    };
  },
} satisfies Partial<LocalHandlers>;

async function confirm(question: string): Promise<boolean> {
  if (!hasTerminal()) throw new CrewError('There is no terminal to ask on. Add --yes.');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question(`${question} [y/N] `).finally(() => prompt.close());
  return /^y(es)?$/i.test(answer.trim());
}
