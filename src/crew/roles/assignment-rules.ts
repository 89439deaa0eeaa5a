import { isAbsolute, resolve } from 'node:path';
import { locateInProject } from '../../project/checkouts.ts';
import type { Project } from '../../project/project.ts';
import type { Assignment, AssignmentState } from '../../protocol/assignments.ts';
import { CrewError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Assignments } from './assignments.ts';
import { malformed, type Verb, type VerbName } from './verbs.ts';

const DEFAULT_ITERATIONS = 5;
const ACTIVE: AssignmentState[] = ['assigned', 'working'];

interface SentVerb {
  verb: Verb;
  from: string;
  /** The first recipient. */
  to: string;
  assignments: Assignments;
  project: Project;
}

/** The assignments as a verb leaves them, the one that it is about first. */
type Rule = (sent: SentVerb) => Assignment[];

/** What each verb does to assignments. A rule throws when the verb is not allowed, and changes nothing itself. */
export const ASSIGNMENT_RULES: Partial<Record<VerbName, Rule>> = {
  ASSIGN({ verb, to, assignments, project }) {
    const files = claimsOf(verb, project);
    const maxIterations = Number(verb.fields.get('MAX-ITER') ?? DEFAULT_ITERATIONS);
    if (!Number.isInteger(maxIterations) || maxIterations < 1 || maxIterations > LIMITS.iterations) {
      throw malformed('ASSIGN', `takes a MAX-ITER from 1 to ${LIMITS.iterations}`);
    }
    const id = assignments.nextId;
    const replaced = new Set<Assignment>();
    for (const file of files) {
      for (const holder of assignments.overlapping(file)) {
        // A worker that has reported may be given its own files again.
        if (holder.worker === to && ['blocked', 'done'].includes(holder.state)) replaced.add(holder);
        else
          throw refused(
            `${file} belongs to ${holder.worker} under ${holder.id} (${holder.state}). Wait for its verdict, or send RELEASE with "ID: ${holder.id}".`,
          );
      }
    }
    // What the worker wrote before is still unverified, so those files stay assigned to it.
    for (const old of replaced) files.push(...old.files.filter((file) => !files.includes(file)));
    const task = oneLine(verb.text, 200);
    return [
      { id, task, worker: to, files, state: 'assigned', iterations: 0, maxIterations, verifier: null, note: '' },
      ...[...replaced].map((old): Assignment => ({ ...old, state: 'dropped', note: `replaced by ${id}` })),
    ];
  },

  STATUS(sent) {
    const { outcome, iteration = 0 } = sent.verb;
    const own = ownWork(sent);
    if (outcome === 'REJECT') return [withState(own, 'rejected', sent)];
    // crew counts too, so that a worker that repeats a number cannot loop for ever.
    const iterations = outcome === 'ITER' ? Math.max(iteration, own.iterations + 1) : own.iterations;
    if (iterations > own.maxIterations || (own.state === 'blocked' && own.iterations >= own.maxIterations)) {
      throw refused(
        `${own.id} is capped at ${own.maxIterations} iterations. Stop, and send RESULT DONE or RESULT BLOCKED with what you have.`,
      );
    }
    return [{ ...withState(own, 'working', sent), iterations }];
  },

  RESULT: (sent) => [withState(ownWork(sent), sent.verb.outcome === 'DONE' ? 'done' : 'blocked', sent)],

  VERIFY(sent) {
    const { verb, to, assignments } = sent;
    // A claim about no assignment can go to any member that has no open assignment.
    const isFree =
      !verb.fields.has('ID') && !assignments.open.some(({ state, worker }) => state === 'done' || worker === to);
    if (isFree) return [];
    const work = pick(sent, ({ state }) => state === 'done' || state === 'verifying', 'has been reported DONE');
    if (work.worker === to) throw refused(`${to} did the work of ${work.id}, so someone else must verify it.`);
    return [{ ...work, state: 'verifying', verifier: to }];
  },

  VERDICT(sent) {
    const { verb, from, assignments } = sent;
    const id = verb.fields.get('ID')?.toUpperCase();
    const isAsked = ({ state, verifier }: Assignment) => state === 'verifying' && verifier === from;
    const isOwn = (work: Assignment) => work.worker === from && (id ? work.id === id : !assignments.open.some(isAsked));
    if (assignments.all.some(isOwn))
      throw refused('You did this work, so your verdict on it does not count. Send RESULT instead.');
    if (!id && !assignments.open.some(isAsked)) return [];
    const work = pick(sent, isAsked, 'waits for your verdict');
    if (verb.outcome !== 'FAIL') return [withState(work, verb.outcome === 'PASS' ? 'passed' : 'done', sent)];
    const iterations = work.iterations + 1;
    return [{ ...withState(work, iterations >= work.maxIterations ? 'blocked' : 'working', sent), iterations }];
  },

  RELEASE(sent) {
    if (!sent.verb.fields.has('ID')) return [];
    const work = pick(sent, () => true, 'is open');
    return [withState(work, 'dropped', sent)];
  },
};

export function refused(reason: string): CrewError {
  return new CrewError(reason, 'failed');
}

function withState(assignment: Assignment, state: AssignmentState, { verb }: SentVerb): Assignment {
  return { ...assignment, state, note: oneLine([verb.outcome ?? verb.name, verb.text].filter(Boolean).join(': ')) };
}

function ownWork(sent: SentVerb): Assignment {
  const isOwn = ({ worker }: Assignment) => worker === sent.from;
  const hasActive =
    !sent.verb.fields.has('ID') && sent.assignments.open.some((work) => isOwn(work) && ACTIVE.includes(work.state));
  const states = hasActive ? ACTIVE : [...ACTIVE, 'blocked'];
  return pick(sent, (work) => isOwn(work) && states.includes(work.state), 'is yours and in progress');
}

/** The assignment that a verb names, or the only one that it could mean. */
function pick(
  { verb, assignments }: SentVerb,
  fits: (assignment: Assignment) => boolean,
  condition: string,
): Assignment {
  const id = verb.fields.get('ID')?.toUpperCase();
  const [only, ...others] = assignments.open.filter((work) => fits(work) && (!id || work.id === id));
  if (!only)
    throw refused(
      `${verb.name} is refused: no assignment ${id ? `${oneLine(id, 20)} ` : ''}${condition}. See crew owners.`,
    );
  if (others.length > 0)
    throw malformed(
      verb.name,
      `could mean ${[only, ...others].map((work) => work.id).join(' or ')}, so it needs an ID: line`,
    );
  return only;
}

/** Paths are separated by commas, or by spaces where there is no comma. A comma inside braces belongs to its glob. */
function claimsOf(verb: Verb, project: Project): string[] {
  const listed = verb.fields.get('FILES') ?? '';
  const comma = /,(?![^{}]{0,255}\})/;
  const entries = listed
    .replace(/^\[(.*)\]$/, '$1')
    .split(comma.test(listed) ? comma : /\s+/)
    .flatMap((entry) => entry.trim().replace(/^([`"'])(.*)\1$/, '$2') || []);
  if (entries.length === 0) throw malformed('ASSIGN', 'needs a FILES: line');
  if (entries.length > LIMITS.assignedFiles)
    throw malformed('ASSIGN', `is limited to ${LIMITS.assignedFiles} entries in FILES; name folders instead`);
  return entries.map((entry) => {
    if (entry.length > LIMITS.pathLength)
      throw malformed('ASSIGN', `takes paths of ${LIMITS.pathLength} characters at most`);
    const place = locateInProject(project, isAbsolute(entry) ? entry : resolve(project.root, entry));
    if (!place) throw malformed('ASSIGN', `names "${oneLine(entry, 80)}", which is outside the project`);
    return place.path;
  });
}
