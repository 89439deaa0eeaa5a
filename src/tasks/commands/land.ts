import { attempt } from '../../base/attempt.ts';
import { confirm } from '../../base/prompt.ts';
import { sha256 } from '../../base/sha256.ts';
import { nameKey } from '../../crew/names.ts';
import { membersOf } from '../../project/ask-server.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import type { Outcome } from '../../protocol/command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { name, yes } from '../../protocol/params.ts';
import { BY_PERSON, type TaskInfo } from '../../protocol/tasks.ts';
import { summarize } from '../../protocol/text.ts';
import { adopt, workIn } from '../adopt.ts';
import { commandsFor } from '../gate/checks.ts';
import { agreeToSandbox, sandboxTerms } from '../gate/sandbox.ts';
import { seen } from './shared/card.ts';
import { clientsFor, crewingFor, reviewClient } from './shared/clients.ts';
import { taskCommand } from './shared/context.ts';
import { gateAndReport } from './shared/outcome.ts';

/** What `--dry-run` shows. */
export interface LandingPlan {
  title: string;
  files: string[];
  commands: string[];
  summary: string;
  seen: string;
}

export default taskCommand({
  summary: "Take a member's work that had no spec through the gate and a review, to a merge card",
  topic: 'Tasks',
  params: {
    member: { ...name, help: 'A member that was summoned with --worktree' },
    title: { type: 'string', value: 'TEXT', help: "What the work does; its first commit's subject by default" },
    reviewClient,
    dryRun: { type: 'boolean', help: 'Only show the files and the commands' },
    seen: { ...seen, help: 'Only if they are still as --dry-run --json showed them' },
    yes,
  },
  examples: ['crew land flint --title "Fix the flaky login test"'],
  personOnly: true,
  doing: 'Handing the work over',

  async run(args, context): Promise<Outcome<TaskInfo | LandingPlan>> {
    const { member: name, reviewClient, dryRun, seen, yes } = args;
    const { project, config, caller } = context;
    const members = await membersOf(context.project);
    const member = members.find((each) => nameKey(each.name) === nameKey(name));
    if (member && ['working', 'blocked', 'limited'].includes(member.state))
      throw new CrewError(
        `${member.name} is in the middle of a turn. Land its work when it has finished: crew wait ${member.name}`,
        'failed',
      );
    // A member that was released or stopped has left its worktree behind.
    const cwd = member?.cwd ?? checkoutOf(project, config.branchPrefix + name.toLowerCase())?.dir;
    if (!cwd) throw new CrewError(`No member or worktree is named "${name}". See crew list.`);
    const worker = member?.name ?? name;
    const work = workIn(context, cwd, worker);
    if (work.task && !work.task.record.worker)
      throw new CrewError(
        `${worker} builds task ${work.task.id}, which has a spec. To hand it over: crew done ${work.task.id}`,
      );
    const terms = work.task?.terms ?? config;
    const commands = [...terms.prepare, ...commandsFor(terms, work.changed)];
    // The approval also covers the commands that may run later, so they are shown too.
    const later = [...config.checks.map(({ command }) => command), config.deploy?.command ?? []]
      .flat()
      .filter((command) => !commands.includes(command));
    const agent = member && !['shell', 'command'].includes(member.client) ? member : undefined;
    const chosen = { client: agent?.client, reviewClient: reviewClient ?? work.task?.record.crewing?.reviewClient };
    const reviewer = attempt(() => clientsFor(project, chosen).reviewer) ?? BY_PERSON;
    const sandbox = sandboxTerms(context).text;
    const details = `Files     ${summarize(work.changed)}\nReviewer  ${reviewer}\nCommands  ${commands.join(' ; ')}\n${sandbox ? `Sandbox   ${sandbox}\n` : ''}${later.length > 0 ? `If needed ${later.join(' ; ')}\n` : ''}`;
    const title = work.task?.terms.title ?? (args.title || work.subjects[0] || `Land the work of ${worker}`);
    const shown = sha256(JSON.stringify([work.changed, commands, later, sandbox]));
    if ((seen ?? shown) !== shown)
      throw new CrewError(`The files of ${worker} have changed since you looked. Look again.`, 'failed');
    if (dryRun) return { value: { title, files: work.changed, commands, summary: details, seen: shown }, out: details };
    const crewing = crewingFor(project, chosen.reviewClient, chosen.client);
    await confirm(`Take the work of ${worker} through the gate and a review?`, yes, `${details}\n`);
    const commits = work.subjects.map((subject) => `- ${subject}\n`).join('');
    const body = `## Goal\n\n${worker} did this work without a spec. It should be correct and complete in itself, and change nothing by accident.${commits && `\n\n## Commits\n\n${commits}`}`;
    const change = {
      worker,
      isUnconfined: agreeToSandbox(context) || undefined,
      crewing: { ...crewing, permissions: agent?.permissions },
    };
    return gateAndReport(await adopt(context, work, { title, body }, change, caller.name), context);
  },
});
