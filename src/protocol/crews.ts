import type { Need } from './snapshot.ts';

/** What a crew tells the other crews on this machine about itself. */
export interface CrewSummary {
  /** How many members have not exited. */
  members: number;
  working: number;
  needs: Need[];
  /** Members whose finished turn the person has yet to see. */
  done: { name: string; since: number }[];
}

/** A crew of this machine, as last seen. */
export interface CrewState extends CrewSummary {
  name: string;
  root: string;
  /** Identifies the crew, since two crews may have the same name. */
  stateDir: string;
  state: 'running' | 'stopped' | 'unreachable';
  /** Why it is unreachable. */
  reason: string | null;
}
