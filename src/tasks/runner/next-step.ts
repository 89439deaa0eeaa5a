// Decides the next step for a task or for a stage of a pipeline. This file has no side effects.
import type { MemberInfo } from '../../protocol/members.ts';

/** How often an idle member is reminded before the person is asked to step in. */
const MAX_REMINDERS = 2;

export type WorkState =
  /** An approved task that has no worktree yet. */
  | { is: 'queued'; mayStart: boolean }
  /** A pipeline's plan that has yet to become a task. */
  | { is: 'planned' }
  /** A member has to act. While that member is `asking` the person, it gets no reminders. */
  | { is: 'working' | 'asking'; seat: Seat }
  /** The worker has handed its work over. */
  | { is: 'gating'; worker: Seat['member'] }
  /** A merge or a revert was about to move the base, and may have been cut off. */
  | { is: 'landing' }
  /** The work has ended. What remains is to release its members, or a last check. */
  | { is: 'over' }
  /** The work waits for the person, or for other work. */
  | { is: 'waiting' };

/** The state of the member that has to act next. */
export interface Seat {
  /** A `stopped` member is on the roster, and waits to be resumed. */
  member: MemberInfo['state'] | 'absent' | 'stopped';
  isBriefed: boolean;
  /** A message is on its way to the member. */
  isReceiving: boolean;
  /** A gate's failure, a review's findings or the person's answer waits to be passed on. */
  hasFeedback?: boolean;
  /** The person has given the work to another client. */
  isOnWrongClient?: boolean;
  /** The work was done by hand, or by a member that takes no messages. */
  isNoAgent?: boolean;
  /** Set while the member is idle. */
  reminder?: { dueInMs: number; sent: number };
  /** Set where a turn has a time limit. Such work also stops when its member ends. */
  deadlineInMs?: number;
}

export type Step =
  | 'start'
  | 'draft task'
  | 'summon'
  | 'brief'
  | 'replace'
  | 'leave to the person'
  | 'pass on feedback'
  | 'remind'
  | 'stop: idle'
  | 'stop: ended'
  | 'stop: overdue'
  | 'settle'
  | 'clean up';

/** Nothing is due until something changes, or until this time has passed. */
interface Wait {
  ms?: number;
}

export function nextStep(state: WorkState): Step | Wait {
  switch (state.is) {
    case 'queued':
      return state.mayStart ? 'start' : {};
    case 'planned':
      return 'draft task';
    case 'working':
    case 'asking':
      return stepFor(state.seat, state.is === 'asking');
    case 'gating':
      // A worker may still write files until its turn ends.
      return state.worker === 'working' || state.worker === 'blocked' ? {} : 'settle';
    case 'landing':
      return 'settle';
    case 'over':
      return 'clean up';
    case 'waiting':
      return {};
  }
}

function stepFor(seat: Seat, isAsking: boolean): Step | Wait {
  const { member, reminder, deadlineInMs } = seat;
  if (seat.isOnWrongClient) return 'replace';
  if (seat.isNoAgent) return 'leave to the person';
  if (member === 'absent') return 'summon';
  if (member === 'exited' && deadlineInMs !== undefined) return 'stop: ended';
  // Feedback is kept until the member has been resumed.
  if (member === 'exited' || member === 'stopped') return {};
  if (!seat.isBriefed && !isAsking) return 'brief';
  if (seat.hasFeedback) return 'pass on feedback';
  if (member === 'idle' || member === 'asleep') {
    if (isAsking || seat.isReceiving || !reminder) return {};
    if (reminder.dueInMs > 0) return { ms: reminder.dueInMs };
    return reminder.sent < MAX_REMINDERS ? 'remind' : 'stop: idle';
  }
  // Waiting for the person or for a usage limit to end is not the member's fault.
  if (deadlineInMs === undefined || member === 'blocked' || member === 'limited') return {};
  return deadlineInMs > 0 ? { ms: deadlineInMs } : 'stop: overdue';
}
