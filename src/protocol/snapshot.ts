import type { Assignment } from './assignments.ts';
import type { Cost } from './cost.ts';
import type { MemberInfo } from './members.ts';
import type { MessageInfo } from './messages.ts';
import type { MissionState } from './mission.ts';
import type { Settings } from './settings.ts';
import type { TaskInfo } from './tasks.ts';

/** Most urgent first. */
export const NEED_KINDS = [
  'question',
  'request',
  'task',
  'crash',
  'loop',
  'undelivered',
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
  details?: string;
  /** The task whose card settles it. */
  task?: string;
  /** The member to look at. */
  member?: string;
  since: number;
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
  costs: Cost[];
  isWatchdogOn: boolean;
  needs: Need[];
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
