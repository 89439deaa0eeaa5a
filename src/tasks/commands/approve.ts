import { CrewError, EXIT } from '../../protocol/errors.ts';
import { client, permissions, yes } from '../../protocol/params.ts';
import { type TaskInfo, type TaskRecord, waitsForSandbox } from '../../protocol/tasks.ts';
import { approve, proposals } from '../approval.ts';
import { sandboxTerms } from '../gate/sandbox.ts';
import { listTasks, reload, type Task } from '../task.ts';
import { advance, canUndergo } from '../transitions.ts';
import { describeUntrusted, untrustedItems } from '../trust.ts';
import { confirmOnCard, requireSeen, seen } from './shared/card.ts';
import { clientsFor, reviewClient } from './shared/clients.ts';
import { taskCommand } from './shared/context.ts';
import { continueTask, reportStatus, startQueued } from './shared/outcome.ts';

type Crewing = NonNullable<TaskRecord['crewing']>;

export default taskCommand({
  summary: 'Approve specs and the commands that will run for them',
  topic: 'Tasks',
  params: {
    task: { type: 'list', positional: true, required: true, help: 'Ids, slugs or paths' },
    run: { type: 'boolean', help: 'Start them too, as room and order allow' },
    client: { ...client, help: "With --run, the workers' client" },
    reviewClient,
    permissions: { ...permissions, help: "With --run, the workers' permissions" },
    yes,
    seen: { ...seen, help: `${seen.help}; for several, their ids with commas` },
  },
  examples: ['crew approve 7', 'crew approve 7 8 9 --run'],
  personOnly: true,
  doing: ({ run }) => (run ? 'Preparing the worktrees' : undefined),

  async run({ task: names, run, yes, seen, ...crewing }, context) {
    const { find, caller, project } = context;
    if (!run && Object.values(crewing).some(Boolean)) throw new CrewError('Clients and permissions go with --run.');
    const tasks = [...new Map(names.map((name) => find(name)).map((task) => [task.id, task])).values()];
    // Every check comes first, so that one fault approves none.
    const shown = proposals(tasks).map((task) => (run ? withCrewing(task, crewing) : task));
    for (const [at, task] of tasks.entries())
      requireSeen(task, seen === undefined ? seen : (seen.split(',')[at] ?? ''));
    if (run) clientsFor(project, crewing);
    const ids = tasks.map(({ id }) => id);
    const { text: sandbox } = sandboxTerms(context);
    await confirmOnCard(shown, `Approve ${run ? 'and run ' : ''}task${ids[1] ? 's' : ''} ${ids.join(', ')}?`, yes, {
      sandbox,
    });

    for (const task of tasks) {
      const approved = approve(task, caller.name);
      if (run && canUndergo(approved, 'queue')) queue(approved, crewing, caller.name);
    }
    if (run) await startQueued(context, ids);
    else for (const task of tasks) if (waitsForSandbox(task.record.blocked)) await continueTask(task, 'renew');
    const all = listTasks(context).tasks;
    const reports = tasks.map((task) => reportStatus(reload(task), '', all));
    const infos = reports.map(({ value }) => value!);
    const [open] = untrustedItems(context);
    const hasFailed = run && infos.some(({ waitsFor }) => waitsFor === 'unblocking' || waitsFor === 'plan');
    return {
      value: (names.length === 1 ? infos[0]! : infos) as TaskInfo | TaskInfo[],
      out: reports.map(({ out }) => out).join(''),
      // With --yes there was no card to say it.
      note: [yes && !seen && sandbox, open && describeUntrusted(open.value)].filter(Boolean).join('\n'),
      exitCode: hasFailed ? EXIT.failed : 0,
    };
  },
});

/** A task that has agents keeps them, apart from what is named now. */
function withCrewing(task: Task, named: Crewing): Task {
  const given = Object.fromEntries(Object.entries(named).filter(([, value]) => value));
  return { ...task, record: { ...task.record, crewing: { ...task.record.crewing, ...given } } };
}

function queue(task: Task, named: Crewing, by: string): void {
  const { crewing } = withCrewing(task, named).record;
  if (JSON.stringify(crewing) !== JSON.stringify(task.record.crewing)) advance(task, 'queue', by, { crewing });
}
