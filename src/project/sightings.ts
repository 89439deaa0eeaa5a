// Asks the other crews on this machine for their state.
import type { CrewState, CrewSummary } from '../protocol/crews.ts';
import { messageOf } from '../protocol/errors.ts';
import { NEED_KINDS } from '../protocol/snapshot.ts';
import { oneLine } from '../protocol/text.ts';
import { ask, Unanswered } from './ask-server.ts';
import type { Project } from './project.ts';

export const NO_ANSWER = 'Its server does not answer.';
/** A server that hangs must not hold up the list of the others for long. */
const ANSWER_MS = 3000;
const NOTHING: CrewSummary = { members: 0, working: 0, needs: [], done: [] };

/** Asks a crew for its state once, without starting its server or keeping it running. */
export async function sight(crew: Project): Promise<CrewState> {
  const signal = AbortSignal.timeout(ANSWER_MS);
  try {
    const answer = await ask<CrewSummary>(crew, { op: 'glance', args: {} }, { signal });
    return answer ? seen(crew, answer.result) : unseen(crew);
  } catch (error) {
    return unseen(crew, signal.aborted ? NO_ANSWER : error);
  }
}

export function seen({ name, root, stateDir }: Project, glance: CrewSummary): CrewState {
  // A newer version of crew may send kinds of need that this version cannot rank or draw.
  const needs = glance.needs.map((need) =>
    NEED_KINDS.includes(need.kind) ? need : { ...need, kind: 'file' as const },
  );
  return { ...NOTHING, ...glance, needs, name: oneLine(name), root, stateDir, state: 'running', reason: null };
}

/** The state of a crew that has stopped, or that cannot be reached because of `fault`. */
export function unseen(crew: Project, fault?: unknown): CrewState {
  const reason = fault === undefined || fault instanceof Unanswered ? null : oneLine(messageOf(fault));
  return { ...seen(crew, NOTHING), state: reason ? 'unreachable' : 'stopped', reason };
}
