// Which commands a gate runs, and what must hold before they run.
import { covers, matchesEntry, overlap } from '../../base/glob.ts';
import { withLock } from '../../base/lock.ts';
import { CONFIG_FILE } from '../../project/config/config.ts';
import { Checkouts, pathsUnder } from '../../project/own-code/environment.ts';
import { requireOwnPackages } from '../../project/own-code/links.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Terms } from '../../protocol/tasks.ts';
import type { Repository, Task } from '../task.ts';
import type { Progress } from './commands.ts';
import { filesOf } from './scope.ts';

type Proofs = Pick<Terms, 'verify' | 'checks'>;

export function requireVerify({ terms }: { terms: Proofs }): void {
  if (!terms.verify && !terms.checks?.length)
    throw new CrewError(
      `verify is not set in ${CONFIG_FILE}, so nothing could prove a task. Run crew init, or set it.`,
    );
}

/** The commands that prove a change to these files. A folder counts with or without its closing slash. */
export function commandsFor(terms: Proofs, changed: string[]): string[] {
  return commandsWhere(terms, (entry) => changed.some((path) => matchesEntry(entry, path) || covers(entry, path)));
}

/** Every command that the gate could run for a change within the task's files. */
export function possibleCommands(task: Task): string[] {
  const bare = (entry: string) => entry.replace(/\/$/, '');
  return commandsWhere(task.terms, (entry) => filesOf(task).some((own) => overlap(bare(entry), bare(own))));
}

/** Throws when these commands would test another checkout's code, and no environment variable can prevent that. */
export async function requireOwnCode({ project }: Repository, dir: string, commands: string[]): Promise<void> {
  const checkouts = new Checkouts(project, dir);
  requireOwnPackages(checkouts);
  const places = commands.flatMap(
    (command) => command.match(/(?<=\b(cd|pushd) +|(PATH|LIB)=)("[^"]*"|'[^']*'|[^\s;&|)]+)/g) ?? [],
  );
  const pathsIn = (place: string) => [...pathsUnder(checkouts.all, place), ...(place.startsWith('../') ? [place] : [])];
  for (const path of places.flatMap(pathsIn))
    if (await checkouts.locateSource(path))
      throw new CrewError(
        `A command in ${CONFIG_FILE} leads to ${path}, so the gate would not test this task's code. Write that path from the top of the repository.`,
        'failed',
      );
}

/** Waits until fewer than `parallelGates` gates are running. */
export function inGateSlot<T>(
  { project, config }: Repository,
  work: () => Promise<T>,
  progress?: Progress,
): Promise<T> {
  const slots = Array.from({ length: config.parallelGates }, (_, index) => `slot-${index + 1}`);
  return withLock(project.stateDir, slots, work, () => progress?.('Waiting for another gate to finish.\n'));
}

function commandsWhere({ verify, checks = [] }: Proofs, isTouched: (entry: string) => boolean): string[] {
  const touched = checks.filter(({ paths }) => paths.some((entry) => isTouched(entry || '.')));
  return [...new Set([verify, ...touched.map(({ command }) => command)])].filter(Boolean);
}
