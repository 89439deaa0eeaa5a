// Checks the form of a mission record, and counts its items.
import { isObject } from '../../base/json.ts';
import { CrewError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Mission } from '../../protocol/mission.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { oneLine } from '../../protocol/text.ts';

type Fields = Record<string, unknown>;

const ROOT_FIELDS = ['title', 'started', 'status', 'status_at', 'tasks', 'lanes'];
const ITEM_FIELDS = ['text', 'owner', 'artifact', 'active', 'done', 'started', 'tasks'];

const RFC_3339 =
  /^(\d{4}-\d\d-\d\d)[Tt ]([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)$/;

/** Throws at the first fault. With `now`, as for `crew mission set`, it also turns `done: true` into that time. */
export function validateMission(value: unknown, now?: string): { mission: Mission; done: number; total: number } {
  const root = fieldsOf(value, ROOT_FIELDS, 'the record');
  requireText(root.title, 'title');
  requireTime(root.started, 'started');
  if (root.status !== undefined) requireText(root.status, 'status');
  if (root.status_at !== undefined) {
    if (root.status === undefined) throw new CrewError('status_at needs a status');
    requireTime(root.status_at, 'status_at');
  }
  if ((root.tasks === undefined) === (root.lanes === undefined)) {
    throw new CrewError('the record needs exactly one of "tasks" and "lanes"');
  }

  const checked = { mission: value as Mission, done: 0, total: 0 };
  const checkItems = (items: unknown, path: string, depth: number) => {
    if (!Array.isArray(items)) throw new CrewError(`${path} must be an array`);
    if (depth > LIMITS.missionDepth && items.length > 0) {
      throw new CrewError(`items are nested deeper than the limit of ${LIMITS.missionDepth} levels`);
    }
    for (const [index, entry] of items.entries()) {
      const at = `${path}[${index}]`;
      const item = fieldsOf(entry, ITEM_FIELDS, at);
      if (now && item.done === true) item.done = now;
      checkItem(item, at, path === 'lanes');
      checked.total++;
      if (item.done) checked.done++;
      if (item.tasks !== undefined) checkItems(item.tasks, `${at}.tasks`, depth + 1);
    }
  };
  const list = root.tasks === undefined ? 'lanes' : 'tasks';
  checkItems(root[list], list, 1);
  return checked;
}

function checkItem(item: Fields, at: string, isLane: boolean): void {
  requireText(item.text, `${at}.text`);
  for (const name of ['owner', 'artifact']) {
    if (item[name] !== undefined && typeof item[name] !== 'string') throw new CrewError(`${at}.${name} must be text`);
  }
  if (item.active !== undefined && typeof item.active !== 'boolean') {
    throw new CrewError(`${at}.active must be true or false`);
  }
  if (item.done === false) throw new CrewError(`${at}.done cannot be false; leave it out until the item is done`);
  if (item.done !== undefined) requireTime(item.done, `${at}.done`);
  if (item.active && item.done) throw new CrewError(`${at} is both active and done; clear "active" first`);
  if (item.started === undefined) return;
  requireTime(item.started, `${at}.started`);
  if (!isLane && !(Array.isArray(item.tasks) && item.tasks.length > 0)) {
    throw new CrewError(`${at} has "started", which only a lane or a task with nested tasks may have`);
  }
}

function fieldsOf(value: unknown, known: string[], at: string): Fields {
  if (!isObject(value)) throw new CrewError(`${at} must be an object`);
  const unknown = Object.keys(value).find((name) => !known.includes(name));
  if (unknown === undefined) return value;
  throw new CrewError(`${at} has the unknown field "${oneLine(unknown, 40)}".${didYouMean(unknown, known)}`);
}

function requireText(value: unknown, at: string): void {
  if (value === undefined) throw new CrewError(`${at} is missing`);
  if (typeof value !== 'string' || !value.trim()) throw new CrewError(`${at} must be text that is not blank`);
}

function requireTime(value: unknown, at: string): void {
  if (value === undefined) throw new CrewError(`${at} is missing`);
  const day = typeof value === 'string' && RFC_3339.exec(value)?.[1];
  // A day that does not exist, such as 30 February, comes back from Date as another day or as null.
  if (day && new Date(day).toJSON()?.startsWith(day)) return;
  const found = typeof value === 'string' ? `"${oneLine(value, 40)}"` : typeof value === 'object' ? 'that' : value;
  throw new CrewError(`${at} must be an RFC 3339 time such as 2027-01-31T09:00:00Z, not ${found}`);
}
