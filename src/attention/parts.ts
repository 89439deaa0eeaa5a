// The server's parts that Needs you, the event log and the digest read.
import type { PipelineParts } from '../mission/pipeline/runs.ts';
import type { MissionWatch } from '../mission/record/watch.ts';
import type { Need } from '../protocol/snapshot.ts';
import type { TaskWork } from '../tasks/runner/task-work.ts';
import type { Absence } from './away/absence.ts';
import type { Notifier } from './away/notifier.ts';
import type { Turns } from './away/turns.ts';
import type { EventLog } from './event-log.ts';
import type { StatusSubscribers } from './neighbours/status-subscribers.ts';
import type { UncaughtFault } from './uncaught-fault.ts';

export interface AttentionParts extends PipelineParts {
  taskWork: TaskWork;
  mission: MissionWatch;
  turns: Turns;
  eventLog: EventLog;
  notifier: Notifier;
  uncaught: UncaughtFault;
  absence: Absence;
  statusSubscribers: StatusSubscribers;
  viewers: { readonly isEmpty: boolean };
  readonly needs: Need[];
  /** Aborts when the server begins to stop. */
  stopping: AbortSignal;
}
