import type { Layer } from '../../protocol/plans.ts';

/** The three kinds of map in one shape. A brainstorm's themes are its groups, and its nodes are its parts. */
export interface PlanMap {
  path: string;
  layer: Layer;
  id: string;
  /** Without one of its own, it is named after its file. */
  hasId: boolean;
  title: string;
  summary: string;
  centre: string;
  /** The repository that it says it is about. */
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
  /** In a brainstorm, the node that it hangs from. */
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
  /** Its place in the JSON. */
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
  /** Empty for one about the whole map. */
  part: string;
  decided: string;
  why: string;
}

export interface Finding {
  severity: 'error' | 'warning';
  /** An id, or the place in the file of something that has none. */
  node: string;
  message: string;
}

export const WRITING_USES = ['modify', 'replace', 'add'];

export const isWritten = ({ use }: MapSymbol): boolean => WRITING_USES.includes(use);

export const errorsIn = (findings: Finding[]): Finding[] => findings.filter(({ severity }) => severity === 'error');
