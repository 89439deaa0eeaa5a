// Turns the parts of a feature map into draft tasks.
import { withLock } from '../../base/lock.ts';
import { CrewError } from '../../protocol/errors.ts';
import { isUnstarted } from '../../tasks/board/board.ts';
import { newSpec } from '../../tasks/new-spec.ts';
import type { Part, PlanMap } from '../../tasks/plans/map.ts';
import { buildsPart, type PartInPlan, questionsOn } from '../../tasks/plans/parts.ts';
import type { Plan } from '../../tasks/plans/plan.ts';
import { isNamed } from '../../tasks/schedule.ts';
import { listTasks, type Repository, type Task } from '../../tasks/task.ts';
import { inDependencyOrder, type Step } from './order.ts';
import { filesOf, placeFault, specOf } from './spec.ts';
import { type FoundSymbol, findSymbols } from './symbols.ts';

export interface Draft {
  part: string;
  title: string;
  state: 'written' | 'exists' | 'dropped' | 'withheld' | 'would write';
  task?: string;
  path?: string;
  files: string[];
  /** The ids of the parts that this part waits for. */
  after: string[];
  circular: string[];
  unresolved: string[];
}

interface Options {
  dryRun?: boolean;
  force?: boolean;
}

/** Writes a draft for each settled part that is to be built and has no task yet. */
export function writeDrafts(repository: Repository, plan: Plan, map: PlanMap, options: Options): Promise<Draft[]> {
  const work = () => draftEach(repository, plan, map, options);
  return options.dryRun ? work() : withLock(repository.project.stateDir, 'drafts', work);
}

async function draftEach(repository: Repository, plan: Plan, map: PlanMap, options: Options): Promise<Draft[]> {
  const { tasks, faults } = listTasks(repository);
  if (faults.length > 0)
    throw new CrewError(`A task that cannot be read may build one of these parts. Mend it first: ${faults[0]}`);
  const parts = [...map.parts.values()].filter(({ status }) => status !== 'exists');
  const located = findSymbols(parts, repository.project.root);
  const drafts = new Map<string, Draft>();

  const draftOf = async ({ id, after, circular }: Step): Promise<Draft> => {
    const own = located.filter((each) => each.part.id === id);
    const placed = { plan, map, part: withLines(map.parts.get(id)!, own) };
    const draft = { part: id, title: placed.part.label, files: filesOf(placed.part), after, circular, unresolved: [] };
    const earlier = after.map((other) => drafts.get(other)!);
    const builders = tasks.filter((task) => buildsPart(task, placed));
    const known = builders.find(({ record }) => !record.isDropped) ?? builders[0];
    if (known) return { ...draft, ...stateOfExisting(known, earlier, tasks), task: known.id, path: known.path };
    const unresolved = unresolvedIn(placed, own, earlier);
    if (unresolved.length > 0 && !options.force) return { ...draft, state: 'withheld', unresolved };
    if (options.dryRun) return { ...draft, state: 'would write', unresolved };
    const siblings = parts.filter((other) => other.id !== id);
    const task = await newSpec(repository, {
      ...draft,
      after: earlier.flatMap((other) => (other.state === 'dropped' ? [] : other.task!)),
      part: { id, map: map.id },
      body: specOf(placed, siblings, unresolved),
    });
    return { ...draft, state: 'written', task: task.id, path: task.path, unresolved };
  };

  const ids = parts.map(({ id }) => id);
  for (const step of inDependencyOrder(ids, map.edges)) drafts.set(step.id, await draftOf(step));
  return [...drafts.values()];
}

/** An existing task is never rewritten. If the map now gives it other dependencies, the person is told. */
function stateOfExisting(task: Task, earlier: Draft[], tasks: Task[]): Pick<Draft, 'state' | 'unresolved'> {
  if (task.record.isDropped) return { state: 'dropped', unresolved: ['for a new draft, remove part: from its file'] };
  const unresolved = earlier.flatMap(({ state, part, task: id }) => {
    const other = tasks.find((each) => each.id === id);
    const isAwaited = other && (other.record.merged || task.terms.after.some((name) => isNamed(other, name)));
    if (!isUnstarted(task) || state === 'dropped' || isAwaited) return [];
    return `it needs ${part}, but does not wait for it${id ? `; add ${id} to its after:` : ''}`;
  });
  return { state: 'exists', unresolved };
}

function unresolvedIn(placed: PartInPlan, located: FoundSymbol[], earlier: Draft[]): string[] {
  return [
    ...(placed.part.status === 'unknown' ? ['its status is unknown'] : []),
    ...questionsOn(placed).map((question) => `open question: ${question}`),
    ...located.flatMap(({ problem }) => problem ?? []),
    ...[placeFault(placed.part) ?? []].flat(),
    ...earlier.flatMap(({ state, part }) =>
      state === 'withheld' || state === 'dropped' ? `it needs ${part}, which is ${state}` : [],
    ),
  ];
}

/** Gives each symbol its present line in the code, since the line in the map may be out of date. */
function withLines(part: Part, located: FoundSymbol[]): Part {
  const surface = part.surface.map((symbol) => ({
    ...symbol,
    line: located.find((each) => each.symbol === symbol)?.line,
  }));
  return { ...part, surface };
}
