/** A plan's layers, most detailed first. A part is searched for in this order. */
export const LAYERS = ['feature', 'architecture', 'brainstorm'] as const;
export type Layer = (typeof LAYERS)[number];

export const STATUSES: Record<Layer, readonly string[]> = {
  brainstorm: ['decided', 'explored', 'rejected', 'open', 'corrected'],
  architecture: ['agreed', 'proposed', 'open', 'deferred', 'rejected'],
  feature: ['exists', 'extend', 'new', 'unknown'],
};

export const MAP_LIMITS = { bytes: 16 * 1024 * 1024, nodes: 5000, edges: 20_000, depth: 32 } as const;

/** One line of a plan's outline. */
export interface OutlineRow {
  kind: 'plan' | 'fault' | 'map' | 'group' | 'part' | 'question';
  depth: number;
  text: string;
  /** On a part, and on each of its questions. */
  part?: { id: string; map: string; status: string; purpose: string; task?: string };
}

export interface PartDetails {
  title: string;
  sections: { heading: string; lines: string[] }[];
}
