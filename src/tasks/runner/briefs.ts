// The first message that a task's worker or reviewer gets.
import { join } from 'node:path';
import { readText } from '../../base/files.ts';
import { isInWorkingTree, resolveLinks } from '../../base/inside.ts';
import { dutiesIn } from '../../crew/records/skills.ts';
import { visibleDiff } from '../../protocol/diff.ts';
import { fitDiff } from '../../protocol/fit-diff.ts';
import { type Card, describeCaveats, describeGrants, withoutUnfilled } from '../../protocol/tasks.ts';
import { cutBefore, summarize } from '../../protocol/text.ts';
import { possibleCommands } from '../gate/checks.ts';
import { filesOf } from '../gate/scope.ts';
import { readRecord } from '../ledger.ts';
import { TEMPLATE_FILE } from '../new-spec.ts';
import type { Task } from '../task.ts';
import { isTrusted } from '../trust.ts';

/** About 100,000 tokens, which leaves most models room to read the files as well. */
export const MAX_DIFF_LENGTH = 400_000;
/** Enough for a test runner's summary. */
const MAX_PASSED_OUTPUT = 1500;
const EMPTY_HEADING = /^## [^\n]+$\s*(?=^##? |$(?!.))/gms;

export function workerBrief(task: Task, sections: string[]): string {
  const { id, config, record, project } = task;
  const commands = possibleCommands(task).join(' && ');
  const quick = config.quickVerify && isTrusted(project, config.quickVerify) ? config.quickVerify : commands;
  return [
    `Build task ${id}. This folder is its own worktree, and it is ready to run.`,
    `You may change only: ${filesOf(task).join(', ')}.`,
    `Check your work with \`${quick}\`${quick === commands ? ', as the gate will' : `. The gate runs \`${commands}\``}.`,
    dutiesIn('task-worker'),
    specOf(task),
    ...sections,
    projectBrief(task),
    record.passedOn ? `# Work has begun, and this is still to be done\n\n${record.passedOn}` : '',
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A member whose work became a task through `crew land` has had no brief, so each message repeats the rules. */
export function feedbackFor(task: Task): string {
  const { worker, feedback } = task.record;
  if (!worker) return feedback!;
  return `Your work is now task ${task.id}. You may change only: ${summarize(filesOf(task))}. For more, use the request-scope tool. End with the done tool.\n\n${feedback}`;
}

export function reviewerBrief(task: Task, card: Card, sections: string[]): string {
  const { id, record } = task;
  return [
    `Review task ${id}, round ${record.rounds}. This folder has the code.`,
    dutiesIn('task-reviewer'),
    specOf(task),
    ...sections,
    projectBrief(task),
    earlierRequests(task),
    ...evidenceOn(card),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** What the worker was told since the first round began. Failed gates are left out, since the gate has passed now. */
function earlierRequests({ project, id, record }: Task): string {
  const told: string[] = [];
  for (let later = record; later.rounds > 0; ) {
    const earlier = readRecord(project, id, later.revision - 1);
    if (!earlier) break;
    const { event, feedback, gateFailures, rounds } = later;
    const isRequest = ['send back', 'block', 'answer'].includes(event) && gateFailures <= earlier.gateFailures;
    if (isRequest && feedback && feedback !== earlier.feedback)
      told.unshift(`After round ${rounds}, the worker was told:\n\n${feedback.replace(/^/gm, '> ')}`);
    later = earlier;
  }
  return told.length > 0 ? ['# Why the work went back', ...told, 'Check that each point is met.'].join('\n\n') : '';
}

/** The sections for any agent that judges a task's work. */
export function evidenceOn(card: Card): string[] {
  const caveats = [...describeCaveats(card), ...describeGrants(card.grants)].join('\n\n');
  const output = card.gate?.output ?? '';
  return [
    `# The gate passed\n\n${cutBefore(output, output.length - MAX_PASSED_OUTPUT)}`,
    ...(caveats ? [`# Look at this closely\n\n${caveats}\n\nJudge whether the spec calls for these changes.`] : []),
    diffOn(card),
  ];
}

export function diffOn({ diff }: Pick<Card, 'diff'>): string {
  return `# The diff\n\n${fitDiff(visibleDiff(diff), MAX_DIFF_LENGTH)}`;
}

/** The spec, less the headings of crew's template and of the project's that have nothing under them. */
function specOf(task: Task): string {
  const offered = readInProject(task, TEMPLATE_FILE)
    .split('\n')
    .map((line) => line.trim());
  const dropIfOffered = (heading: string) => (offered.includes(heading.trim()) ? '' : heading);
  return withoutUnfilled(task.terms.spec.replace(EMPTY_HEADING, dropIfOffered));
}

function projectBrief(task: Task): string {
  return withoutUnfilled(readInProject(task, task.config.projectBrief));
}

/** A configuration or a link must not get a file from elsewhere sent to a model. */
function readInProject({ project }: Task, name: string): string {
  const path = resolveLinks(join(project.root, name));
  return (isInWorkingTree(path, project.root) && readText(path)) || '';
}
