import type { Need } from '../protocol/snapshot.ts';

export type Answer = [label: string, act: () => unknown];

/** A need as it is found, with what its answers do. */
export type Found = Omit<Need, 'since' | 'answers'> & {
  since?: number;
  yes?: Answer;
  no?: Answer;
  /** For what may pass by itself: how long it is until the person is told. Gets the time since it was first found. */
  dueInMs?(foundMs: number): number;
};
