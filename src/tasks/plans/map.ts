// The three kinds of map in one shape. A brainstorm's themes are its groups, and its nodes are its parts.
import type { Layer } from '../../protocol/plans.ts';

export interface PlanMap {
  path: string;
  layer: Layer;
  id: string;
  /** False if the file states no id. `id` then comes from the file's name. */
  hasId: boolean;
  title: string;
  summary: string;
  centre: string;
  /** The repository that the map says it describes. */
  repo: string;
  groups: Group[];
  /** By id, in the file's order. */
  parts: Map<string, Part>;
  edges: Edge[];
  decisions: Decision[];
  findings: Finding[];
}

interface Group {
  id: string;
  label: string;
  summary: string;
  colour: string;
}

export interface Part {
  id: string;
  label: string;
  status: string;
  kind: string;
  group: string;
  /** In a brainstorm, the id of the parent node. */
  parent: string;
  depth: number;
  purpose: string;
  why: string;
  detail: string;
  where: string[];
  surface: MapSymbol[];
  responsibilities: string[];
  interfaces: string[];
  not: string[];
  open: string[];
  traces: { id: string; label: string }[];
  evidence: { quote: string; speaker: string; turn?: number }[];
}

export interface MapSymbol {
  name: string;
  use: string;
  file: string;
  line?: number;
  signature: string;
  change: string;
  note: string;
  /** The keys and indexes that lead to the symbol in the JSON. */
  at: (string | number)[];
}

export interface Edge {
  from: string;
  to: string;
  kind: string;
  label: string;
  note: string;
}

export interface Decision {
  /** Empty for a decision about the whole map. */
  part: string;
  decided: string;
  why: string;
}

export interface Finding {
  severity: 'error' | 'warning';
  /** The node's id, or its place in the file if it has no id. */
  node: string;
  message: string;
}

export const WRITING_USES = ['modify', 'replace', 'add'];

export const isWritten = ({ use }: MapSymbol): boolean => WRITING_USES.includes(use);

export const errorsIn = (findings: Finding[]): Finding[] => findings.filter(({ severity }) => severity === 'error');
