import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isHeld, serverLock } from '../../base/lock.ts';
import { confirm } from '../../base/prompt.ts';
import { hasTerminal } from '../../base/stdio.ts';
import { Crews } from '../../crew/crews.ts';
import { TEMPLATES } from '../../crew/records/records.ts';
import { readMembership } from '../../crew/stations/membership.ts';
import { isThisStation, notJoined } from '../../crew/stations/names.ts';
import { asCaller, ask } from '../../project/ask-server.ts';
import { CONFIG_FILE } from '../../project/config/config.ts';
import { wasWrittenHere } from '../../project/config/origin.ts';
import { findCheckout, type Project, sharedFolder } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import { table } from '../../protocol/table.ts';
import { plainText } from '../../protocol/text.ts';
import { installGlobalHooks } from '../../setup/git-hooks.ts';
import { askForReviewer } from '../../setup/reviewer-choice.ts';
import { chooseSections, installSections, SECTION_LIST, type Setup } from '../../setup/sections.ts';
import { openRepository } from '../../tasks/task.ts';
import { acceptDemands } from '../tasks/accept.ts';
import type { LocalHandlers } from './context.ts';

export const crewHandlers = {
  async init({ name, force, global, list, only, without, yes }, { project, records }) {
    if (list) return { value: SECTION_LIST, out: table(SECTION_LIST.map((section) => [section.name, section.about])) };
    if (global) {
      const change = installGlobalHooks(process.env);
      return { value: { changes: [change].filter(Boolean) }, out: `${change || 'The git hooks are in place.'}\n` };
    }
    const sections = chooseSections(only, without);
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
    const isRepository = findCheckout(project.root);
    if (isRepository) {
      changes.push(...(await offerDemands(project, yes)));
      changes.push(...(await installSections(sections, setupOf(project, force, yes))));
      if (!yes && !only) changes.push(...(await askForReviewer(project)));
    }
    const lines = [`This crew is named ${crew.name}. Its notes go in ${project.sharedDir}/kb.`, ...changes];
    const note = isRepository
      ? 'Next: crew spec "What to build" --files PATH… writes a task, and crew opens the dashboard.'
      : 'Tasks need a git repository: run git init, commit, and then crew init again.';
    return { value: { name: crew.name, root: crew.root, changes }, out: `${lines.join('\n')}\n`, note };
  },

  async delete({ crew: address, force, yes }, { project }) {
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
} satisfies Partial<LocalHandlers>;

/** A configuration that is there already is part of what the person sets up. The rest of `init` needs no yes. */
async function offerDemands(project: Project, yes?: boolean): Promise<string[]> {
  if (!existsSync(join(project.root, CONFIG_FILE))) return [];
  try {
    const { out } = await acceptDemands({ yes }, openRepository(project));
    return out ? [String(out).trimEnd()] : [];
  } catch (error) {
    if (!(error instanceof CrewError)) throw error;
    return [`The commands in ${CONFIG_FILE} are not accepted yet. See them with: crew accept`];
  }
}

function setupOf(project: Project, force = false, yes = false): Setup {
  const mayRun: Setup['mayRun'] = (offer, isReplacing) =>
    confirm(
      `Try that now in a fresh worktree, ${isReplacing ? 'and make it the gate if it passes' : 'to see that it works'}?`,
      yes || (!isReplacing && !hasTerminal() && wasWrittenHere(project)),
      offer,
    ).then(
      () => true,
      () => false,
    );
  return { project, force, mayRun, progress: (text) => process.stderr.isTTY && process.stderr.write(plainText(text)) };
}
