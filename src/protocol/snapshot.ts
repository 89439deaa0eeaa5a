import type { Assignment } from './assignments.ts';
import type { Cost } from './cost.ts';
import type { CrewState } from './crews.ts';
import type { MemberInfo } from './members.ts';
import type { MessageInfo } from './messages.ts';
import type { MissionState } from './mission.ts';
import type { RunInfo } from './runs.ts';
import type { Settings } from './settings.ts';
import type { Peer } from './stations.ts';
import type { Conflict, TaskInfo } from './tasks.ts';

/** Most urgent first. */
export const NEED_KINDS = [
  'question',
  'request',
  'task',
  'crash',
  'loop',
  'undelivered',
  'mail',
  'held',
  'stopped',
  'file',
] as const;

/** Something that waits on the person. */
export interface Need {
  id: string;
  kind: (typeof NEED_KINDS)[number];
  /** Whom or what it is about. */
  subject: string;
  text: string;
  /** The start of the text that says what a task waits for, such as `merge?`. */
  lead?: string;
  details?: string;
  /** The labels of the answers that can be given directly in the list. */
  answers?: { yes?: string; no?: string };
  /** The task whose card settles it. */
  task?: string;
  /** The pipeline whose report settles the need. */
  run?: string;
  /** The member to look at. */
  member?: string;
  since: number;
  /** Set for a need of another crew. `id` is the need's id in that crew. */
  elsewhere?: { crew: string; stateDir: string; isRemote?: boolean } & Pick<Need, 'id' | 'member' | 'task'>;
}

/** The subject of another crew's need begins with that crew's name, as in an address. */
export function subjectOf({ subject, elsewhere }: Need): string {
  return elsewhere ? `${elsewhere.crew}:${subject}` : subject;
}

export function byUrgency(a: Need, b: Need): number {
  return NEED_KINDS.indexOf(a.kind) - NEED_KINDS.indexOf(b.kind) || a.since - b.since;
}

/** All that a view may show. */
export interface Snapshot {
  name: string;
  /** By slot. */
  members: MemberInfo[];
  /** On the roster, but not started by this server. */
  stopped: { name: string; slot: number }[];
  /** Members that run in their own terminals. */
  externals: string[];
  assignments: Assignment[];
  tasks: TaskInfo[];
  conflicts: Conflict[];
  /** Oldest first. */
  runs: RunInfo[];
  costs: Cost[];
  isWatchdogOn: boolean;
  /** Includes the needs of the other running crews. */
  needs: Need[];
  /** This crew as the others see it. */
  here: CrewState;
  /** The machine's other crews. */
  neighbours: CrewState[];
  /** The crews of other stations. */
  peers: Peer[];
  /** The latest messages, oldest first. */
  messages: MessageInfo[];
  isMuted: boolean;
  mission: MissionState;
  settings: Settings;
}

/** A client that a person could summon. */
export interface ClientChoice {
  name: string;
  title: string;
}

export function needCount(count: number): string {
  return `${count} need${count === 1 ? 's' : ''} you`;
}
