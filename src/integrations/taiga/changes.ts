// Works out what Taiga should show for each task, and where a new card goes.
import { readText } from '../../base/files.ts';
import { CrewError } from '../../protocol/errors.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { describeTask } from '../../tasks/board/board.ts';
import type { PlanMap } from '../../tasks/plans/map.ts';
import { partOf } from '../../tasks/plans/parts.ts';
import { plansOf } from '../../tasks/plans/plan.ts';
import { listingsOf, type Repository, readEach, type Task } from '../../tasks/task.ts';
import { parseTaskFile } from '../../tasks/task-file.ts';
import type { TaigaConfig } from './config.ts';

export type Level = 'story' | 'task';
export type Change = NonNullable<ReturnType<typeof changeOf>>;
export type Payload = Change['payload'];

/** What a push would change, from local files alone. An unreadable task is a fault, and the others still count. */
export function changesOf(repository: Repository, config: TaigaConfig): { changes: Change[]; faults: string[] } {
  const { found, faults } = readEach(listingsOf(repository), ({ load }) => changeOf(load(), config));
  const changes = found.flatMap((change) => change ?? []);
  // A copy of a task's file has its card's number too, and would write over that card.
  const holders = new Map<number, string[]>();
  for (const { task, payload } of changes.filter(({ payload }) => payload.ref))
    holders.set(Number(payload.ref), [...(holders.get(Number(payload.ref)) ?? []), task.id]);
  const shared = new Map([...holders].filter(([, ids]) => ids.length > 1));
  for (const [ref, ids] of shared)
    faults.push(`Tasks ${ids.join(' and ')} name the same card, #${ref}. Remove taiga: from all but one.`);
  return { changes: changes.filter(({ payload: { ref } }) => !ref || !shared.has(Number(ref))), faults };
}

function changeOf(task: Task, config: TaigaConfig) {
  const { id, path, terms, record } = task;
  const text = readText(path);
  // Without its file, a task has nowhere to keep its card's number.
  if (text === undefined) return undefined;
  if (!task.proposed) throw new CrewError(`${path}: its frontmatter is broken. Mend it.`);
  // Taiga shows a number as #12, which the frontmatter would take for a comment.
  const { fields } = parseTaskFile(text.replace(/^([ \t]*taiga[ \t]*:[ \t]*)#(?=\d)/im, '$1'));
  const stated = (key: string) => fields.get(key.toLowerCase())?.join(', ') || undefined;
  const ref = stated('taiga')?.replace(/^#/, '') ?? null;
  if (ref && !/^\d+$/.test(ref)) throw new CrewError(`${path}: taiga: must be a card's number, not "${oneLine(ref)}".`);
  if (!ref && record.isDropped) return undefined;

  const { status } = record;
  const kind = status.startsWith('pending-') ? 'pending' : status;
  const name = config.statuses.get(status) ?? config.statuses.get(kind);
  if (name === undefined) throw new CrewError(`${path}: "${oneLine(status)}" is no status. Mend it.`);
  // No push of this task has been completed yet.
  const isFirst = !ref || !stated('taigaSynced');
  const hasChanged = isFirst || stated('taigaSynced')?.toLowerCase() !== status;
  const known = new Map(Object.entries({ status, branch: terms.branch, env: terms.env, model: terms.model }));
  if (record.revision > 0 || !stated('rounds')) known.set('rounds', String(record.rounds));
  const note = status === 'blocked' ? oneLine(record.blocked?.reason ?? stated('blocked') ?? '') : '';
  const place = placeOf(task, config);
  // What Taiga should show for the task. Existing scripts read these names.
  const payload = {
    ref,
    task: `${id}-${record.slug}`,
    subject: terms.title,
    crew_status: status,
    taiga_status: name,
    is_blocked: status === 'blocked',
    blocked_note: note,
    waits_on_user: describeTask(task, []).waitsFor !== null,
    attributes: Object.fromEntries(config.attributes.map((key) => [key, known.get(key) ?? stated(key) ?? ''])),
    level: place.level,
    changed_since_last_push: hasChanged,
    comment: hasChanged && config.comments.includes(kind) ? commentOn(task, kind, note) : null,
    action: ref ? (hasChanged ? 'update' : 'none') : 'create',
  } as const;
  return { task, place, payload, isFirst };
}

/** Text from files and agents goes in a code block, where Taiga does not interpret Markdown or mentions. */
function commentOn({ terms, record }: Task, kind: string, note: string): string {
  const quoting = (words: string, quoted: string) => (quoted ? `${words}\n\n    ${oneLine(quoted)}` : words);
  if (kind === 'building') return quoting('Being built, on this branch:', terms.branch);
  if (kind === 'blocked') return quoting('Blocked until a person decides.', note);
  if (kind === 'pending') return quoting('Built, but still to be proven on:', record.status.slice('pending-'.length));
  if (kind === 'done' && record.verdict)
    return `Done: it passed the gate and ${plural(record.rounds, 'review round')}.`;
  return `Now ${kind}.`;
}

/** Where a new card goes. `parent` is the subject of a task's story, or of a story's epic. */
function placeOf(task: Task, config: TaigaConfig): { level: Level; parent?: string } {
  const { plan, map, part } = partOf(task) ?? {};
  // A card stays where it was first put, so do not guess its place while a plan cannot be read.
  const [fault] = task.part && !part ? plansOf(task).flatMap(({ faults }) => faults) : [];
  if (fault) throw new CrewError(fault);
  const structure = config.structure === 'auto' ? structureOf(map) : config.structure;
  const isTask = config.crewUnit === 'auto' ? structure === 'tasks' : config.crewUnit === 'task';
  if (isTask) return { level: 'task', parent: plan?.name || task.config.project || task.project.name };
  const group = structure === 'epics' ? part?.group : undefined;
  return { level: 'story', parent: group ? map?.groups.find(({ id }) => id === group)?.label || group : undefined };
}

/** A change to existing code is one story with tasks. New work in several groups has an epic for each. */
function structureOf(map: PlanMap | undefined): TaigaConfig['structure'] {
  const having = (...statuses: string[]) =>
    [...(map?.parts.values() ?? [])].filter(({ status }) => statuses.includes(status));
  const existing = having('exists', 'extend').length;
  if (existing > 0 && existing >= having('new').length) return 'tasks';
  const groups = new Set(having('new', 'extend', 'agreed', 'proposed').map(({ group }) => group));
  return groups.size > 1 ? 'epics' : 'stories';
}
