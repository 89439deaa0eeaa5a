import type { Assignment } from '../assignments.ts';
import { type Cost, gapsIn, PARTIAL_COST, sumOf, type Total, totalOf } from '../cost.ts';
import type { Glance, Sighting } from '../crews.ts';
import type { Operation } from '../declare.ts';
import { type Digest, describeCost, describeLength, describeTurns } from '../digest.ts';
import type { CrewEvent } from '../events.ts';
import type { Actor } from '../members.ts';
import type { Outcome, Texts } from '../outcome.ts';
import type { Need } from '../snapshot.ts';
import { age, listing, table } from '../table.ts';
import { oneLine } from '../text.ts';
import { client, count, id } from './params.ts';

export const REPORT_OPERATIONS = {
  status: {
    summary: 'Show what needs the person',
    params: { all: { type: 'boolean', help: "Include this machine's other running crews" } },
    examples: ['crew status --all'],
    server: 'stored',
  },
  crews: { summary: "List this machine's crews", params: {}, server: 'none' },
  digest: {
    summary: 'Show what finished, what waits and what it cost while no dashboard was open',
    params: {},
    server: 'stored',
  },
  owners: {
    summary: 'Show the open assignments, and who holds which files',
    params: {},
    server: 'stored',
    isTool: true,
  },
  events: {
    summary: 'Print what happened, as JSON lines',
    params: { count, follow: { type: 'boolean', short: 'f', help: 'Go on printing events as they happen' } },
    examples: ['crew events --follow'],
    server: 'start',
  },
  cost: { summary: "Show tokens by member, from the clients' own records", params: {}, server: 'stored' },
  drive: {
    summary: 'Have the runner take the steps that are due',
    params: {
      check: { type: 'boolean', help: 'Only check the clients' },
      client,
      reviewClient: client,
      task: { type: 'string', help: "Also resume this task's stopped members" },
    },
    server: 'start',
    hidden: true,
  },
  dismiss: {
    summary: 'Release the members of tasks that have landed or been dropped',
    params: {},
    server: 'stored',
    hidden: true,
  },
  command: {
    summary: 'Run a task command for the dashboard',
    params: { word: { type: 'list', positional: true, required: true, help: 'Its words' } },
    server: 'running',
    personOnly: true,
    hidden: true,
  },
  glance: {
    summary: 'Tell another crew how this one stands',
    params: { follow: { type: 'boolean', help: 'Send each change, for a viewer there' } },
    server: 'running',
    personOnly: true,
    hidden: true,
  },
  whoami: { summary: 'Say who the caller is', params: {}, server: 'running', hidden: true },
  answer: {
    summary: 'Settle an item in Needs you',
    params: { id, approve: { type: 'boolean', help: 'Say yes to it' } },
    server: 'running',
    personOnly: true,
    hidden: true,
  },
} as const satisfies Record<string, Operation>;

export interface ReportResults {
  /** With `--all`, each need names its crew, and `unreachable` has the crews that did not answer. */
  status: { crew: string; needs: (Need & { crew?: string })[]; unreachable?: { crew: string; reason: string }[] };
  crews: (Omit<Sighting, 'stateDir' | 'needs' | 'done'> & { needs: number })[];
  digest: Digest;
  glance: Glance | null;
  owners: Assignment[];
  events: CrewEvent[];
  cost: Cost[];
  /** `reviewClient` is the one that a check would choose. */
  drive: { workers: Record<string, string>; reviewClient?: string };
  dismiss: null;
  command: { out: string };
  /** `round` is set for a task's reviewer. */
  whoami: Actor & { mayWrite: boolean; mayStaff: boolean; task?: string; round?: number };
  answer: null;
}

export const REPORT_TEXTS: Texts<ReportResults> = {
  // The stream is JSON lines whether or not --json is given.
  events: (events) => ({ value: undefined, out: events.map((event) => `${JSON.stringify(event)}\n`).join('') }),
  status({ needs, unreachable }) {
    const { out, note } = listing(
      [...(unreachable ? ['CREW'] : []), 'KIND', 'WHO', 'FOR', 'WHAT'],
      needs.map(({ crew, kind, subject, since, text }) => [
        ...(crew ? [crew] : []),
        kind,
        subject,
        age(since),
        oneLine(text, 200),
      ]),
      'Nothing needs you.',
    );
    const missed = unreachable?.map(({ crew, reason }) => `crew: ${crew} is left out. ${reason}`) ?? [];
    return { out, note: [...missed, note].filter(Boolean).join('\n') };
  },
  crews: (crews) => ({
    note: crews.flatMap(({ name, reason }) => (reason ? `${name}: ${reason}` : [])).join('\n'),
    ...listing(
      ['NAME', 'STATE', 'MEMBERS', 'WORKING', 'NEEDS', 'FOLDER'],
      crews.map(({ name, root, state, members, working, needs }) => [
        name,
        state,
        ...[members, working, needs].map((count) => (state === 'running' ? String(count) : '-')),
        root,
      ]),
      'This machine has no crews yet. Run crew in a project.',
    ),
  }),
  digest,
  owners: (assignments) =>
    listing(
      ['ID', 'WORKER', 'STATE', 'ITER', 'FILES', 'TASK'],
      assignments.map(({ id, worker, state, iterations, maxIterations, files, task }) => [
        id,
        worker,
        state,
        `${iterations}/${maxIterations}`,
        files.join(', '),
        task,
      ]),
      'Nobody holds any files. A coordinator hands them out with ASSIGN.',
    ),
  cost(costs) {
    const cells = (total: Total) => {
      const { input, output, cacheRead, cacheWrite, usd, partial, partialUsd } = total;
      return [
        ...[input, output, cacheRead, cacheWrite].map((count) =>
          partial && totalOf(total) === 0 ? '-' : String(count),
        ),
        usd?.toFixed(2) ?? '-',
        partial ? 'partial' : usd !== null && partialUsd ? 'USD partial' : '',
      ];
    };
    const rows = costs.map((cost) => [cost.member, cost.client, cost.task ?? '-', ...cells(cost)]);
    if (rows.length > 1) rows.push(['total', '', '', ...cells(sumOf(costs))]);
    const outcome = listing(
      ['MEMBER', 'CLIENT', 'TASK', 'INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE', 'USD', ''],
      rows,
      'No client has recorded any tokens yet.',
    );
    return gapsIn(costs).partial ? { ...outcome, note: PARTIAL_COST } : outcome;
  },
};

function digest(away: Digest): Outcome {
  const cost = describeCost(away);
  const sections = Object.entries({
    Finished: [
      ...away.tasks.map(({ id, title, outcome }) => [id, `${outcome}: ${title}`]),
      ...away.turns.map((turn) => [turn.member, describeTurns(turn)]),
    ],
    'Waiting for you': away.needs.map(({ subject, text }) => [subject, text]),
    Cost: cost ? [[cost]] : [],
  }).flatMap(([title, rows]) => (rows.length > 0 ? `\n${title}\n${table(rows, '  ')}` : []));
  if (sections.length === 0) return { note: 'Nothing finished while you were away, and nothing waits.' };
  return { out: `Away for ${describeLength(away)}.\n${sections.join('')}` };
}
