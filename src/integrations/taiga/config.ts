// Reads the project's Taiga settings. These cannot name an address or an account, which are the person's own.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { lowerCaseWord } from '../../base/validate.ts';
import type { Project } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { readJsonFile } from './json-file.ts';

export const TAIGA_FILE = '.claude/taiga.json';

const STATUSES: Record<string, string> = {
  draft: 'New',
  approved: 'Ready',
  building: 'In progress',
  review: 'In progress',
  blocked: 'In progress',
  pending: 'Ready for test',
  done: 'Done',
};

const text = z.string().check(z.trim());
const list = (fallback: string[], item = text) => z._default(z.array(item), fallback);
/** The first word is the default. */
const choice = <const Words extends [string, ...string[]]>(...words: Words) =>
  z.prefault(z.pipe(lowerCaseWord, z.enum(words)), words[0]);

const FIELDS = {
  project: z._default(text, ''),
  board: choice('kanban', 'scrum'),
  sprint: z.nullish(text),
  structure: choice('auto', 'tasks', 'stories', 'epics'),
  crewUnit: choice('auto', 'story', 'task'),
  tags: list(['plan']),
  attributes: list(['branch', 'env', 'model', 'rounds']),
  comments: list(['building', 'blocked', 'pending', 'done'], lowerCaseWord),
  statuses: z._default(z.record(lowerCaseWord, text), {}),
};

export type TaigaConfig = ReturnType<typeof readTaigaConfig>;

export function readTaigaConfig({ root }: Project) {
  const path = join(root, TAIGA_FILE);
  const found = readJsonFile(path, z.looseObject(FIELDS));
  const { board } = found;
  const sprint = found.sprint && found.sprint.toLowerCase() !== 'none' ? found.sprint : undefined;
  if (board === 'kanban' && sprint)
    throw new CrewError(`Cannot use ${path}: a kanban board has no sprints. Set board to scrum, or sprint to none.`);
  if (board === 'scrum' && !sprint)
    throw new CrewError(`Cannot use ${path}: a scrum board needs a sprint. Set sprint to current, or to a name.`);
  const unknownKeysIn = (value: object, known: object) =>
    Object.keys(value)
      .filter((key) => !/^(\$|pending-)/.test(key) && !Object.hasOwn(known, key))
      .map((key) => `${TAIGA_FILE}: "${key}" is passed over.${didYouMean(key, Object.keys(known))}`);
  return {
    ...found,
    sprint,
    statuses: new Map(Object.entries({ ...STATUSES, ...found.statuses })),
    warnings: [...unknownKeysIn(found, FIELDS), ...unknownKeysIn(found.statuses, STATUSES)],
  };
}
