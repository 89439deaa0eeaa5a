// Finds and reads plans. A plan is a manifest, `plan.json`, and the maps that it lists.
import { lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { decodeText, namesIn, readBounded } from '../../base/files.ts';
import { realPathInside } from '../../base/inside.ts';
import { isObject, parseLooseJson } from '../../base/json.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { LAYERS, type Layer, MAP_LIMITS } from '../../protocol/plans.ts';
import { oneLine, sentence } from '../../protocol/text.ts';
import type { Repository } from '../task.ts';
import { Fields } from './fields.ts';
import type { PlanMap } from './map.ts';
import { readMap } from './read-map.ts';

export interface Plan {
  path: string;
  name: string;
  /** In the order of LAYERS. */
  maps: PlanMap[];
  outOfScope: { what: string; why: string }[];
  /** Why the manifest or a map could not be read at all. */
  faults: string[];
}

/** Caches maps by path, because the board asks about every task's part, and the server asks again at each change. */
const known = new Map<string, { state: string; map: PlanMap }>();
/** Caches plans until the next microtask, so that one pass over the tasks reads the files only once. */
const current = new Map<Repository['config'], Plan[]>();

/** The main checkout's plans: the one in `plansDir`, and one in each folder there. */
export function plansOf(repository: Repository): Plan[] {
  const { config } = repository;
  if (!current.has(config)) {
    current.set(config, findPlans(repository));
    queueMicrotask(() => current.delete(config));
  }
  return current.get(config)!;
}

function findPlans({ project: { root }, config }: Repository): Plan[] {
  const dir = realPathInside(resolve(root, config.plansDir), root);
  if (!dir || !statSync(dir).isDirectory()) return [];
  const folders = namesIn(dir).filter((name) => lstatSync(join(dir, name), { throwIfNoEntry: false })?.isDirectory());
  const plans = ['', ...folders.sort()].flatMap((name): Plan | [] => {
    const path = realPathInside(join(dir, name, 'plan.json'), root);
    if (!path) return [];
    try {
      return readPlan(readJson(path), path, root, oneLine(name));
    } catch (error) {
      return { path, name: oneLine(name) || 'plan', maps: [], outOfScope: [], faults: [messageOf(error)] };
    }
  });
  for (const plan of plans) plan.faults.push(...clashesOf(plan, plans));
  return plans;
}

/** A task names its part by two ids, so they must not lead to two feature maps. */
function clashesOf({ maps: [own] }: Plan, plans: Plan[]): string[] {
  if (own?.layer !== 'feature') return [];
  return plans.flatMap(({ maps: [other] }) => {
    if (other?.layer !== 'feature' || other.path === own.path || other.id !== own.id) return [];
    const part = [...own.parts.keys()].find((id) => other.parts.has(id));
    const remedy = 'Give the newer map an id of its own.';
    return part ? `${own.path} and ${other.path} both have the id "${own.id}" and a part "${part}". ${remedy}` : [];
  });
}

/** The file that a command names: a manifest, or a map, which is then a plan of its own. */
export function openPlanFile(file: string, root: string): Plan {
  const json = readJson(file);
  const path = realpathSync.native(file);
  if (isObject(json) && 'maps' in json) return readPlan(json, path, root);
  const map = readMap(json, path);
  return { path, name: map.title, maps: [map], outOfScope: [], faults: [] };
}

/** The plan in a map's folder, if that plan lists the map. A part's traces lead into the plan's other maps. */
export function planAround({ path }: PlanMap, root: string): Plan | undefined {
  const manifest = realPathInside(join(dirname(path), 'plan.json'), root, dirname(path));
  // A broken manifest is reported only by a command that names the manifest itself.
  const plan = manifest ? attempt(() => readPlan(readJson(manifest), manifest, root)) : undefined;
  return plan?.maps.some((map) => map.path === path) ? plan : undefined;
}

/** `folder` is the plan's folder below `plansDir`. */
function readPlan(json: unknown, path: string, root: string, folder = ''): Plan {
  const top = new Fields(json, []);
  const plan: Plan = {
    path,
    name: top.line('name') || oneLine(basename(dirname(path))),
    maps: [],
    outOfScope: [top.raw('out_of_scope') ?? []].flat().flatMap((entry) => {
      const fields = new Fields(isObject(entry) ? entry : { what: entry }, []);
      return fields.text('what') ? { what: fields.text('what'), why: fields.text('why') } : [];
    }),
    faults: [],
  };
  const maps = top.raw('maps') ?? {};
  if (!isObject(json) || !isObject(maps)) return { ...plan, faults: [`${path}: maps must be an object.`] };
  for (const key of Object.keys(maps).filter((key) => !LAYERS.includes(key as Layer) && !key.startsWith('$')))
    plan.faults.push(`${path}: "${oneLine(key, 80)}" is not one of ${LAYERS.join(', ')}.`);
  for (const layer of LAYERS.filter((each) => maps[each])) {
    const file = top.object('maps').object(layer).line('file');
    const real = file && realPathInside(resolve(dirname(path), file), root, dirname(path));
    try {
      if (!real) throw new CrewError(`${path}: its ${layer} map "${file}" is not a file in the repository.`);
      const map = loadMap(real, layer);
      // Every plan has a feature.json, and the maps of one plan are often given one id.
      const id = folder && !map.hasId ? `${folder}/${map.id}` : map.id;
      plan.maps.push({ ...map, id: plan.maps.some((other) => other.id === id) ? `${id}/${layer}` : id });
    } catch (error) {
      plan.faults.push(messageOf(error));
    }
  }
  return plan;
}

function loadMap(path: string, layer: Layer): PlanMap {
  const { size, ino, ctimeMs } = statSync(path);
  const state = `${layer} ${size} ${ino} ${ctimeMs}`;
  if (known.get(path)?.state !== state) known.set(path, { state, map: readMap(readJson(path), path, layer) });
  return known.get(path)!.map;
}

function readJson(path: string): unknown {
  const bytes = readBounded(path, MAP_LIMITS.bytes);
  if (!bytes) throw new CrewError(`There is no file ${path}.`);
  try {
    return parseLooseJson(decodeText(bytes));
  } catch (error) {
    throw new CrewError(`${path}: ${sentence(messageOf(error))}`, 'failed');
  }
}
