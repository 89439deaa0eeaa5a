// Reads and checks a repository's `.claude/crew.config.json`.
import { join, normalize } from 'node:path';
import { readText } from '../../base/files.ts';
import { isObject, parseLooseJson } from '../../base/json.ts';
import { WORDING } from '../../base/validate.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { INTRINSIC_STATUSES } from '../../protocol/tasks.ts';
import type { Project } from '../project.ts';
import { CONFIG_SCHEMA } from './schema.ts';
import type { Config } from './shape.ts';

export const CONFIG_FILE = '.claude/crew.config.json';
export const UNSET = 'CHANGE-ME';

interface Inspection {
  config: Config;
  exists: boolean;
  /** Wrong values, which make the configuration unusable. */
  faults: string[];
  /** A sentence for each unknown key. crew ignores such keys. */
  unknownKeys: string[];
}

/** The main checkout's configuration, with its defaults. A worktree's copy never counts. */
export function readConfig(project: Project): Config {
  const { config, faults } = inspectConfig(project);
  if (faults.length > 0) throw new CrewError(`Cannot use ${join(project.root, CONFIG_FILE)}: ${faults.join('; ')}.`);
  return config;
}

export function inspectConfig({ root }: Pick<Project, 'root'>): Inspection {
  const text = readText(join(root, CONFIG_FILE));
  try {
    return { ...checkConfig(parseLooseJson(text ?? '') ?? {}), exists: text !== undefined };
  } catch (error) {
    return { ...checkConfig({}), faults: [messageOf(error)], exists: true };
  }
}

export function checkConfig(value: unknown): Omit<Inspection, 'exists'> {
  const { data, error } = CONFIG_SCHEMA.safeParse(value, { ...WORDING, reportInput: true });
  const issues = error?.issues ?? [];
  // A key with a fault gets its default, so that doctor can go on to check the rest.
  const isValid = ([key]: [string, unknown]) => issues.every(({ path }) => path.length > 0 && path[0] !== key);
  const valid = Object.fromEntries(Object.entries(value ?? {}).filter(isValid));
  const config = data ?? CONFIG_SCHEMA.parse(valid);
  for (const key of ['project', 'verify'] as const)
    if (config[key].trim() === UNSET || !config[key].trim()) config[key] = '';
  config.tasksDir = normalize(config.tasksDir).replace(/\/$/, '');
  config.log &&= normalize(config.log);
  const faults = issues.map(({ path, message, code, input }) => {
    const isQuoted = input !== undefined && (code === 'invalid_type' || code === 'invalid_value');
    return `${spellPath(path) || 'it'} ${message}${isQuoted ? `, not ${JSON.stringify(input).slice(0, 40)}` : ''}`;
  });
  return { config, faults, unknownKeys: unknownKeysIn(valid, config, []) };
}

/** The built-in task statuses, and `pending-NAME` for each environment that agents cannot reach. */
export function statusesOf({ environments }: Config): string[] {
  const remote = Object.entries(environments).filter(([, { reachableFromAgents }]) => !reachableFromAgents);
  return [...INTRINSIC_STATUSES, ...remote.map(([name]) => `pending-${name.toLowerCase()}`)];
}

/** Describes the keys that parsing dropped. A key that begins with `$` is a comment, and is not reported. */
function unknownKeysIn(given: unknown, kept: unknown, path: PropertyKey[]): string[] {
  if (Array.isArray(given) && Array.isArray(kept))
    return given.flatMap((item, index) => unknownKeysIn(item, kept[index], [...path, index]));
  if (!isObject(given) || !isObject(kept)) return [];
  return Object.keys(given).flatMap((key) => {
    if (Object.hasOwn(kept, key) || key.startsWith('$')) return unknownKeysIn(given[key], kept[key], [...path, key]);
    return `${spellPath([...path, key])} is not a key.${didYouMean(key, Object.keys(kept))}`;
  });
}

/** `checks[0].paths` */
const spellPath = (path: PropertyKey[]) => path.join('.').replace(/\.(\d+)\b/g, '[$1]');
