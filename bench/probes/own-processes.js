// Finds every process of crew's by ruling the clients out, so that a new kind of process cannot go uncounted.
import { basename } from 'node:path';
import { CLIENTS } from '../../test/clients/setups/index.js';
import { allProcesses, isRunning, processTree, wordsOf } from '../harness/processes.js';

/**
 * The ids, by kind, of all that has started since `earlier` and is neither a client nor a client's child. What a client
 * starts for crew counts too. The bench has a process namespace to itself, so nothing else is new.
 */
export function ownProcesses({ stateDir, script }, earlier) {
  const started = allProcesses().filter((pid) => !earlier.includes(pid) && isRunning(pid));
  const isClient = ([program = '', first = '']) =>
    CLIENTS.some(({ name }) => name === basename(basename(program) === 'node' ? first : program));
  const isForCrew = ([, file = '']) => file.startsWith(stateDir) || file === script;
  const matching = (test) => started.filter((pid) => test(wordsOf(pid)));
  const theirs = processTree(matching(isClient), matching(isForCrew));
  const groups = new Map();
  for (const pid of started.filter((pid) => !theirs.includes(pid))) {
    const name = wordsOf(pid)
      .slice(0, 3)
      .map((word) => basename(word).slice(0, 30))
      .join(' ');
    groups.set(name, [...(groups.get(name) ?? []), pid]);
  }
  return groups;
}
