// Reads and checks a map's JSON: its groups, parts and edges.
import { basename } from 'node:path';
import { isObject } from '../../base/json.ts';
import { CrewError } from '../../protocol/errors.ts';
import { type Layer, MAP_LIMITS, STATUSES } from '../../protocol/plans.ts';
import { oneLine } from '../../protocol/text.ts';
import { Fields } from './fields.ts';
import type { Edge, Finding, PlanMap } from './map.ts';
import { readPart } from './read-part.ts';

const EDGE_KINDS = ['data', 'depends', 'control', 'event'];

/** Reads whatever can be read, with every fault among its findings. Only a map past a limit is refused. */
export function readMap(json: unknown, path: string, layer = layerOf(json)): PlanMap {
  const findings: Finding[] = [];
  const top = new Fields(json, findings);
  const ownId = top.line('id');
  const id = ownId || oneLine(basename(path, '.json'));
  const title = top.line('title') || id;
  const map: PlanMap = {
    path,
    layer,
    id,
    hasId: Boolean(ownId),
    title,
    summary: top.text('summary'),
    centre: top.line('centre') || title,
    repo: top.object('source').line('repo'),
    groups: [],
    parts: new Map(),
    edges: [],
    decisions: top
      .objects('decisions')
      .filter((each) => each.raw('kind') === 'decided')
      .map((each) => ({ part: each.line('part'), decided: each.text('decided'), why: each.text('why') })),
    findings,
  };
  if (layer === 'brainstorm') readThemes(top, map);
  else readParts(top, map);
  for (const { part } of map.decisions)
    if (part && !map.parts.has(part))
      findings.push({ severity: 'warning', node: part, message: 'a decision is about it, but it is not in the map' });
  return map;
}

/** A file does not say which layer it is, and a broken one may look a little like another. */
function layerOf(json: unknown): Layer {
  if (isObject(json) && !('parts' in json) && ('themes' in json || 'centre' in json)) return 'brainstorm';
  const parts = new Fields(json, []).objects('parts');
  const likeness = (layer: Layer, key: string) =>
    parts.filter((part) => part.raw(key) || STATUSES[layer].includes(part.raw('status') as string)).length;
  return likeness('feature', 'why_here') > likeness('architecture', 'why_split') ? 'feature' : 'architecture';
}

function readThemes(top: Fields, map: PlanMap): void {
  const ids = new Set<string>();
  let count = 0;
  const addNodes = (nodes: Fields[], group: string, parent: string, depth: number) => {
    count += nodes.length;
    requireWithin(map, count, 'nodes');
    for (const node of nodes) {
      if (depth >= MAP_LIMITS.depth)
        throw new CrewError(`${map.path} is over the limit of ${MAP_LIMITS.depth} levels.`);
      const id = claimId(node, ids);
      const part = readPart(node, map.layer, { id, group, parent, depth });
      if (!map.parts.has(id)) map.parts.set(id, part);
      addNodes(node.objects('children'), group, id, depth + 1);
    }
  };
  for (const theme of readGroups(top.objects('themes', 'it has no themes'), map, ids)) {
    const nodes = theme.fields.objects('nodes');
    if (nodes.length === 0) theme.fields.fault('the theme has no nodes', 'warning');
    addNodes(nodes, theme.id, '', 0);
  }
}

function readParts(top: Fields, map: PlanMap): void {
  const groups = new Set<string>();
  readGroups(top.objects('groups'), map, groups);
  const ids = new Set<string>();
  const [parts, edges] = [top.objects('parts', 'it has no parts or themes'), top.objects('edges')];
  requireWithin(map, parts.length, 'nodes');
  requireWithin(map, edges.length, 'edges');
  for (const fields of parts) {
    const id = claimId(fields, ids);
    const group = fields.line('group');
    if (group && !groups.has(group)) fields.fault(`its group "${group}" is not among the groups`);
    const part = readPart(fields, map.layer, { id, group: groups.has(group) ? group : '', parent: '', depth: 0 });
    if (!map.parts.has(id)) map.parts.set(id, part);
  }
  const edgeIds = new Set<string>();
  map.edges = edges.flatMap((fields) => readEdge(fields, map, edgeIds) ?? []);
  if (map.layer !== 'architecture' || map.parts.size < 2) return;
  const connected = new Set(map.edges.flatMap(({ from, to }) => [from, to]));
  for (const { id, status } of map.parts.values())
    if (id && !connected.has(id) && !['rejected', 'deferred'].includes(status))
      map.findings.push({ severity: 'warning', node: id, message: 'it is connected to nothing' });
}

function readGroups(all: Fields[], map: PlanMap, ids: Set<string>): { id: string; fields: Fields }[] {
  requireWithin(map, all.length, 'nodes');
  return all.map((fields) => {
    const id = claimId(fields, ids);
    const label = fields.line('label', map.layer === 'brainstorm' && 'it has no label') || id;
    map.groups.push({ id, label, summary: fields.text('summary'), colour: fields.line('colour') });
    return { id, fields };
  });
}

function readEdge(fields: Fields, map: PlanMap, ids: Set<string>): Edge | undefined {
  const [from, to] = [fields.line('from', 'it has no from'), fields.line('to', 'it has no to')];
  if (fields.raw('id')) claimId(fields, ids);
  else fields.name(`${from} → ${to}`);
  const kind = fields.choice('kind', EDGE_KINDS);
  const edge = { from, to, kind, label: fields.line('label'), note: fields.text('note') };
  const unknownIds = [...new Set([from, to])].filter((id) => !map.parts.has(id));
  for (const id of unknownIds) if (id) fields.fault(`"${id}" is not among the parts`);
  if (!edge.label && !edge.note) fields.fault('it has neither a label nor a note', 'warning');
  if (from && from === to) fields.fault('it leads back to its own part', 'warning');
  return unknownIds.length === 0 ? edge : undefined;
}

function claimId(fields: Fields, taken: Set<string>): string {
  const id = fields.line('id');
  fields.name(id);
  if (!id) fields.fault('it has no id');
  else if (taken.has(id)) fields.fault('its id is used twice');
  taken.add(id);
  return id;
}

function requireWithin({ path }: PlanMap, count: number, what: 'nodes' | 'edges'): void {
  if (count > MAP_LIMITS[what])
    throw new CrewError(`${path} is over the limit of ${MAP_LIMITS[what]} ${what}. Split it into several plans.`);
}
