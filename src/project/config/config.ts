import { join, normalize } from 'node:path';
import { readText } from '../../base/files.ts';
import { parseLooseJson } from '../../base/json.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { INTRINSIC_STATUSES } from '../../protocol/tasks.ts';
import type { Project } from '../project.ts';
import { CONFIG_SHAPE, type Config, type Shape } from './shape.ts';

export const CONFIG_FILE = '.claude/crew.config.json';
export const UNSET = 'CHANGE-ME';

export interface Inspection {
  config: Config;
  exists: boolean;
  /** Wrong values, which make it unusable. */
  faults: string[];
  /** Keys that mean nothing, which are passed over. */
  strangers: string[];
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
  const found = { faults: [] as string[], strangers: [] };
  const config = conform(value, CONFIG_SHAPE, '', found) as Config;
  for (const key of ['project', 'verify'] as const)
    if (config[key].trim() === UNSET || !config[key].trim()) config[key] = '';
  config.tasksDir = normalize(config.tasksDir).replace(/\/$/, '');
  config.log &&= normalize(config.log);
  for (const [index, { paths, command }] of config.checks.entries()) {
    if (command?.trim() === '' || paths?.length === 0)
      found.faults.push(`checks[${index}] needs both paths and a command`);
  }
  return { config, ...found };
}

/** Six are intrinsic, and each environment that agents cannot reach adds one. */
export function statusesOf({ environments }: Config): string[] {
  const remote = Object.entries(environments).filter(([, { reachableFromAgents }]) => !reachableFromAgents);
  return [...INTRINSIC_STATUSES, ...remote.map(([name]) => `pending-${name.toLowerCase()}`)];
}

/** The value with defaults filled in, and a default in place of whatever is wrong. */
function conform(value: unknown, shape: Shape, path: string, found: Pick<Inspection, 'faults' | 'strangers'>): unknown {
  const types = [shape.type].flat();
  const fallback = () =>
    shape.default !== undefined || !shape.properties
      ? structuredClone(shape.default)
      : conform({}, shape, path, { faults: [], strangers: [] });
  const fault = (problem: string) => {
    found.faults.push(`${path || 'it'} ${problem}`);
    return fallback();
  };
  if (value === undefined) return fallback();
  const type = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  if (!types.includes(type) && !(types.includes('integer') && Number.isInteger(value)))
    return fault(`must be ${types.join(' or ')}, not ${JSON.stringify(value).slice(0, 40)}`);
  if (typeof value === 'number') {
    const { minimum = 0, maximum } = shape;
    return value < minimum || value > (maximum ?? value)
      ? fault(`must be ${maximum ? `from ${minimum} to ${maximum}` : `at least ${minimum}`}`)
      : value;
  }
  if (typeof value === 'string' && shape.enum) {
    const word = value.trim().toLowerCase().replace(/[\s_]/g, '-');
    return shape.enum.includes(word)
      ? word
      : fault(`must be ${shape.enum.join(' or ')}, not ${JSON.stringify(value).slice(0, 40)}`);
  }
  if (typeof value === 'string') return types.includes('array') ? [value].filter(Boolean) : value;
  if (Array.isArray(value))
    return value.length < (shape.minItems ?? 0)
      ? fault('must not be empty')
      : value.map((item, index) => conform(item, shape.items!, `${path}[${index}]`, found));
  if (type !== 'object') return value;

  const fields = value as Record<string, unknown>;
  const { properties = {}, additionalProperties: other, required = [] } = shape;
  const inner = (key: string) => (path ? `${path}.${key}` : key);
  const result: Record<string, unknown> = other ? { ...(shape.default as object) } : {};
  for (const key of required) if (fields[key] === undefined) found.faults.push(`${path} needs ${key}`);
  for (const [key, property] of Object.entries(properties))
    result[key] = conform(fields[key], property, inner(key), found);
  for (const key of Object.keys(fields).filter((name) => !name.startsWith('$') && !Object.hasOwn(properties, name))) {
    if (other) result[key] = conform(fields[key], other, inner(key), found);
    else found.strangers.push(`${inner(key)} is not a key.${didYouMean(key, Object.keys(properties))}`);
  }
  return result;
}
