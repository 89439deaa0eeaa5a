import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../../base/json.ts';
import { type Fields, objectOf } from '../read-yaml.ts';

/** GitHub's own limit. */
const MAX_ROWS = 256;

/** The rows of a job's matrix, by GitHub's rules for `exclude` and `include`. No matrix gives one empty row. */
export function rowsOf(matrix: unknown): unknown[] {
  if (typeof matrix === 'string') return ['$UNKNOWN'];
  const { include, exclude, ...axes } = objectOf(matrix);
  let rows: Fields[] = Object.keys(axes).length > 0 ? [{}] : [];
  for (const [name, values] of Object.entries(axes)) {
    const choices = Array.isArray(values) ? values : ['$UNKNOWN'];
    rows = rows.flatMap((row) => choices.map((value) => ({ ...row, [name]: value }))).slice(0, MAX_ROWS);
  }
  const agrees = (row: Fields, entry: Fields, names: string[]) =>
    names.every((name) => isDeepStrictEqual(row[name], entry[name]));
  rows = rows.filter((row) => !entriesOf(exclude).some((entry) => agrees(row, entry, Object.keys(entry))));
  const added = entriesOf(include).filter((entry) => {
    const shared = Object.keys(entry).filter((name) => name in axes);
    const fitting = rows.filter((row) => agrees(row, entry, shared));
    for (const row of fitting) Object.assign(row, entry);
    return fitting.length === 0;
  });
  return rows.length + added.length > 0 ? [...rows, ...added] : [{}];
}

function entriesOf(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
