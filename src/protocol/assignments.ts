export const ASSIGNMENT_STATES = [
  'assigned',
  'working',
  'blocked',
  'done',
  'verifying',
  'passed',
  'rejected',
  'dropped',
] as const;
export type AssignmentState = (typeof ASSIGNMENT_STATES)[number];

/** A piece of work that a coordinator gave a worker, with the files that the worker owns meanwhile. */
export interface Assignment {
  id: string;
  task: string;
  worker: string;
  /** Paths, folders or globs, from the top of the checkout. */
  files: string[];
  state: AssignmentState;
  iterations: number;
  maxIterations: number;
  verifier: string | null;
  /** The latest evidence or reason. */
  note: string;
}

/** An open assignment owns its files. */
export function isOpen({ state }: Assignment): boolean {
  return state !== 'passed' && state !== 'rejected' && state !== 'dropped';
}
