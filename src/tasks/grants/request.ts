// A worker's request for more files, which is granted at once or put to the person.
import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, normalize, relative } from 'node:path';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { withLock } from '../../base/lock.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import { oneLine, summarize } from '../../protocol/text.ts';
import { isInScope } from '../gate/scope.ts';
import { askPerson } from '../steps.ts';
import { reload, type Task } from '../task.ts';
import { entryOf } from '../terms.ts';
import { advance, requireStage } from '../transitions.ts';
import { objectionsTo } from './harmless.ts';
import { bearsOnChecks, lockFilesBeside } from './manifests.ts';

interface Decision {
  task: Task;
  /** What the task has gained. Empty if it had all the files already, or if the person has been asked. */
  granted: string[];
  isAsked: boolean;
}

export function requestFiles(found: Task, named: string[], reason: string, by: string): Promise<Decision> {
  const why = oneLine(reason, 4000);
  if (!why) throw new CrewError('Say why the task needs these files.');
  // Two tasks that ask for one file at the same moment must not both get it.
  return withLock(found.project.stateDir, 'grants', () => {
    const task = reload(found);
    requireStage(task, 'grant');
    const dir = checkoutOf(task.project, task.terms.branch)?.dir;
    const isNew = (path: string) => !isInScope(task, path);
    const paths = [...new Set(named.map((path) => pathIn(dir ?? task.project.root, path)))].filter(isNew);
    if (paths.length === 0) return { task, granted: [], isAsked: false };
    const ask = (objection?: string) => ({
      task: askPerson(task, why, paths, by, objection),
      granted: [],
      isAsked: true,
    });
    if (!dir || task.config.scopeRequests === 'ask') return ask();

    const locks = paths.flatMap((path) => lockFilesBeside(dir, path)).filter(isNew);
    const wanted = [...new Set([...paths, ...locks])];
    const objections = objectionsTo(task, wanted);
    const faults = paths.flatMap((path) => (objections.has(path) ? `${path} ${objections.get(path)}` : []));
    if (faults.length > 0) return ask(summarize(faults));
    const granted = wanted.filter((path) => !objections.has(path));
    const { record } = task;
    const change = {
      granted: [...(record.granted ?? []), ...granted],
      grants: [...(record.grants ?? []), { paths: granted, why, notable: granted.filter(bearsOnChecks) }],
    };
    return { task: advance(task, 'grant', by, change), granted, isAsked: false };
  });
}

/** The path as git names it. Agents often give absolute paths. One that leads elsewhere stays as it is. */
function pathIn(dir: string, given: string): string {
  if (!oneLine(given)) throw new CrewError('A file needs a name.');
  const path = normalize(oneLine(given, 4000));
  if (!isAbsolute(path)) return path;
  const slash = path.endsWith('/') ? '/' : '';
  const [top, real] = [resolveLinks(dir), join(resolveLinks(dirname(path)), basename(path))];
  if (isWithin(real, top)) return (relative(top, real) || '.') + slash;
  // As in a spec, `/src/a.js` may mean `src/a.js`.
  return !existsSync(path) && existsSync(join(dir, path)) ? entryOf(path) : path;
}
