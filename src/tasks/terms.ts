// A task's terms are what the person approves: its spec, its files, its branch and the commands that will run.
import { join } from 'node:path';
import { readBounded } from '../base/files.ts';
import type { Config } from '../project/config/shape.ts';
import { CrewError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { Terms } from '../protocol/tasks.ts';
import { oneLine } from '../protocol/text.ts';
import { parseTaskFile } from './task-file.ts';
import { baseOf } from './worktrees/base.ts';

/** `7`, `007` and `0007` are one id. */
export const idOf = (digits: string): string => String(Number(digits)).padStart(3, '0');

/** `./src/` and `/src/` both mean `src/`. */
export const entryOf = (path: string): string => path.replace(/^\.?\//, '');

/** What a task's file and the configuration say now. */
export function readTerms(path: string, name: string, config: Config) {
  const bytes = readBounded(path, LIMITS.textFileBytes);
  if (!bytes) throw new CrewError('it is gone');
  const { fields, title, body } = parseTaskFile(bytes.toString());
  const one = (key: string) => fields.get(key)?.[0] ?? null;
  const stem = name.slice(0, -'.md'.length);
  if (one('id') && Number(one('id')) !== Number.parseInt(name, 10))
    throw new CrewError(`id: is ${one('id')}, which is not the number in its name`);
  const terms: Terms = {
    title: oneLine(title ?? stem, 200),
    spec: body,
    files: (fields.get('files') ?? []).map(entryOf),
    env: one('env'),
    model: one('model'),
    after: (fields.get('after') ?? []).map((entry) => (/^\d+(-|$)/.test(entry) ? idOf(entry.split('-')[0]!) : entry)),
    branch: one('branch') ?? config.branchPrefix + stem,
    ...baseOf(config),
    prepare: config.prepare,
    verify: config.verify,
    // Left out rather than empty, since terms are compared as text with those in the ledger.
    ...(config.checks.length > 0 && {
      checks: config.checks.map(({ paths, command }) => ({ paths: paths.map(entryOf), command })),
    }),
    deploy: config.deploy?.command ?? null,
    // git refuses a path outside the repository.
    bookkeeping: [`${config.tasksDir}/${name}`, `${config.tasksDir}/BOARD.md`, config.log ?? '']
      .map((entry) => join('.', entry))
      .filter((entry) => entry !== '.' && !entry.startsWith('../')),
  };
  const part = one('part') ? { id: oneLine(one('part')!), map: one('map') ?? undefined } : undefined;
  const author = oneLine(one('author') ?? '', 80) || undefined;
  return { terms, status: one('status')?.toLowerCase() ?? 'draft', session: one('session'), part, author };
}
