import type { Assignment } from './assignments.ts';
import type { Cost } from './cost.ts';
import type { Sighting } from './crews.ts';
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
  /** The words for each answer that settles it in place. */
  answers?: { yes?: string; no?: string };
  /** The task whose card settles it. */
  task?: string;
  /** The run whose report settles it. */
  run?: string;
  /** The member to look at. */
  member?: string;
  since: number;
  /** It is another crew's, which knows it by this id. */
  elsewhere?: { crew: string; stateDir: string; isRemote?: boolean } & Pick<Need, 'id' | 'member' | 'task'>;
}

/** Another crew's has that crew's name in front, as an address does. */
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
  /** Those that run in terminals of their own. */
  externals: string[];
  assignments: Assignment[];
  tasks: TaskInfo[];
  conflicts: Conflict[];
  /** Oldest first. */
  runs: RunInfo[];
  costs: Cost[];
  isWatchdogOn: boolean;
  /** Those of the other running crews too. */
  needs: Need[];
  /** This crew as the others see it. */
  here: Sighting;
  /** The machine's other crews. */
  neighbours: Sighting[];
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
