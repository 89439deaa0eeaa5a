// Reads the board's rows. Reading a thousand tasks would double the command's time, so each row is kept in an index for
// as long as its task's file and ledger stay as they are. The index can be deleted at any time.
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { Stored } from '../../base/stored.ts';
import type { Conflict, TaskInfo } from '../../protocol/tasks.ts';
import { isLive } from '../schedule.ts';
import { type Listing, listingsOf, type Repository, readEach, type Task } from '../task.ts';
import { conflictsAmong, withWarnings } from '../worktrees/conflicts.ts';
import { describeTask, inBoardOrder, isUnstarted } from './board.ts';

interface Row {
  state: string;
  info: TaskInfo;
  slug: string;
  /** The task may delay other tasks, or may wait for them or for its plan. */
  isActive: boolean;
}

/** The rows are not checked one by one, which is slow: they count only if `basis` shows that this build wrote them. */
const indexSchema = z.object({ basis: z.string(), rows: z.custom<Row[]>(Array.isArray) });

/** The rows come in the board's order. */
export function readBoard(repository: Repository): { infos: TaskInfo[]; conflicts: Conflict[]; faults: string[] } {
  const { project, config } = repository;
  // Another build of crew may word the rows differently.
  const basis = JSON.stringify([statSync(__filename).ctimeMs, project.root, config]);
  const path = join(project.stateDir, 'board.json');
  const index = new Stored(path, indexSchema, { basis, rows: [] }, { isDisposable: true });
  const known = new Map(index.value.basis === basis ? index.value.rows.map((row) => [row.info.id, row]) : []);
  const listings = listingsOf(repository);
  let hasChanged = false;
  const { found: rows, faults } = readEach(listings, (listing) => {
    const state = listing.state();
    const row = known.get(listing.id);
    if (row?.state === state) return row;
    hasChanged = true;
    return rowOf(listing.load(), state);
  });
  try {
    mkdirSync(project.stateDir, { recursive: true, mode: 0o700 });
    if (hasChanged) index.save({ basis, rows });
  } catch {
    // A sandbox may keep us out of git's folder.
  }
  const active = loadActive(rows, listings);
  const current = new Map(active.map((task) => [task.id, describeTask(task, active)]));
  const conflicts = conflictsAmong(repository, active);
  const infos = inBoardOrder(rows.map(({ info }) => current.get(info.id) ?? info));
  return { infos: withWarnings(infos, conflicts), conflicts, faults };
}

function rowOf(task: Task, state: string): Row {
  const { record, terms } = task;
  const mayWait =
    (record.status === 'approved' && (record.crewing || terms.after.length > 0)) || (task.part && isUnstarted(task));
  return { state, info: describeTask(task, []), slug: record.slug, isActive: Boolean(mayWait) || isLive(task) };
}

/** Loads the active tasks and the tasks that they wait for. Their rows depend on each other, so cannot be cached. */
function loadActive(rows: Row[], listings: Listing[]): Task[] {
  const load = (isWanted: (row: Row) => boolean) => {
    const ids = new Set(rows.filter(isWanted).map(({ info }) => info.id));
    const wanted = listings.filter(({ id }) => ids.has(id));
    return readEach(wanted, (listing) => listing.load()).found;
  };
  const active = load(({ isActive }) => isActive);
  const awaited = new Set(active.flatMap(({ terms }) => terms.after));
  if (awaited.size === 0) return active;
  return [...active, ...load(({ isActive, info, slug }) => !isActive && (awaited.has(info.id) || awaited.has(slug)))];
}
