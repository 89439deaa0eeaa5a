// The lists that report on the crew: the board, the cost, the events and the results of a search.
import { type Assignment, isOpen } from '../../protocol/assignments.ts';
import { describeDollars, describeTokens, formatCount, PARTIAL_COST } from '../../protocol/cost.ts';
import type { RunInfo } from '../../protocol/runs.ts';
import { describeConflict, type TaskInfo } from '../../protocol/tasks.ts';
import { formatAge, oneLine } from '../../protocol/text.ts';
import { assignmentState, taskStatus } from '../look.ts';
import { bold, dim, plain, toned } from '../surface.ts';
import { membersOfTask } from '../task-members.ts';
import type { View } from '../view.ts';
import { openCard } from './card.ts';
import { type Item, openList } from './list.ts';
import { openPipeline } from './pipeline.ts';

const SHOWN_EVENTS = 300;

export function openBoard(view: View): void {
  const items = () => {
    const { runs, tasks, conflicts, assignments } = view.state.snapshot;
    const newestFirst = assignments.toReversed().sort((a, b) => Number(isOpen(b)) - Number(isOpen(a)));
    const warnings = conflicts
      .map(describeConflict)
      .map((text) => ({ id: text, left: [bold('! ', 'alert'), plain(text)], note: text }));
    return [
      ...warnings,
      ...tasks.map((task) => taskItem(view, task)),
      ...runs.toReversed().map((pipeline) => pipelineItem(view, pipeline)),
      ...newestFirst.map((each) => assignmentItem(view, each)),
    ];
  };
  openList(view, {
    title: 'Board',
    cols: 100,
    empty: `No tasks or assignments. Write a spec with crew spec TITLE, or ask an agent for one with ${view.state.keymap.chord('message')}.`,
    items,
    selected: view.state.snapshot.tasks[0]?.id,
  });
}

function taskItem(view: View, task: TaskInfo): Item {
  const { id, title, note, wayOn, rounds, warning } = task;
  const limited = Object.values(membersOfTask(view.state.snapshot, task)).find((member) => member?.state === 'limited');
  const limit = limited ? `limited ${limited.detail ? `${limited.detail} ` : ''}` : '';
  return {
    id,
    left: [dim(`${id} `), plain(title)],
    right: [toned(limit, 'alert'), dim(rounds > 0 ? `round ${rounds} ` : ''), taskStatus(task)],
    note: [wayOn ?? note, warning].filter(Boolean).join(' · '),
    keys: [['enter', 'open', () => openCard(view, id)]],
  };
}

function pipelineItem(view: View, { id, request, mode, status, note }: RunInfo): Item {
  return {
    id,
    left: [dim(`${id.padEnd(3)} `), plain(request)],
    right: [dim(`${mode} `), plain(status)],
    note,
    keys: [['enter', 'open', () => openPipeline(view, id)]],
  };
}

function assignmentItem(view: View, assignment: Assignment): Item {
  const { id, worker, task, files, iterations, maxIterations, verifier, note } = assignment;
  const show = () => view.showMember(worker);
  return {
    id,
    left: [dim(`${id.padEnd(3)} `), bold(`${worker} `), plain(task)],
    right: [dim(iterations > 0 ? `${iterations}/${maxIterations} ` : ''), assignmentState(assignment)],
    note: [`Files: ${files.join(', ')}`, verifier && `Verifier: ${verifier}`, note].filter(Boolean).join(' · '),
    keys: view.state.snapshot.members.some(({ name }) => name === worker) ? [['enter', `go to ${worker}`, show]] : [],
  };
}

export function openCost(view: View): void {
  const items = () =>
    view.state.snapshot.costs.map((cost): Item => {
      const { member, client, input, output, cacheRead, cacheWrite, usd, partial } = cost;
      const parts = Object.entries({ in: input, out: output, 'cache read': cacheRead, 'cache write': cacheWrite });
      return {
        id: `${member} ${client}`,
        left: [bold(member), dim(` ${client}`)],
        right: [dim(usd ? `${describeDollars(cost)}  ` : ''), plain(describeTokens(cost) || 'not counted')],
        note: [
          ...parts.map(([label, count]) => `${formatCount(count)} ${label}`),
          ...(partial ? [PARTIAL_COST] : []),
        ].join(' · '),
      };
    });
  openList(view, {
    title: 'Cost',
    empty: `No tokens yet. They are counted after each turn of an agent, and ${view.state.keymap.chord('summon')} summons one.`,
    items,
  });
}

export async function openEvents(view: View): Promise<void> {
  const events = (await view.host.request('events', { count: SHOWN_EVENTS })).reverse();
  const items = events.map(({ time, text }, index) => ({
    id: String(index),
    left: [dim(`${formatAge(Date.now() - Date.parse(time)).padStart(3)} `), plain(oneLine(text))],
  }));
  openList(view, {
    title: 'Events',
    cols: 100,
    filter: 'type to search',
    empty:
      events.length > 0
        ? 'No event matches.'
        : `Nothing has happened yet. ${view.state.keymap.chord('summon')} summons a member.`,
    items,
  });
}

export function openFindings(view: View, query: string): void {
  const items = view.host.searchKb(query).map(({ path, line, text }) => ({
    id: path,
    left: [bold(`${oneLine(path.slice(path.lastIndexOf('/') + 1))} `), plain(text)],
    note: `${path}:${line}`,
  }));
  openList(view, {
    title: `Knowledge: ${oneLine(query, 40)}`,
    cols: 100,
    empty: 'Nothing matches. Notes go in .crew/kb/.',
    items,
  });
}
