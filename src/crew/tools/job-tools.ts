// Which tools each job has. A client sends their declarations with every request, so a job gets only what it uses.
import { findCheckout } from '../../project/project.ts';
import type { RosterEntry } from '../../project/roster-file.ts';
import { RUNNER } from '../../protocol/members.ts';

/** The tools of one job alone. To add one, mark its command `isTool` and put the tool's name in a list here. */
const ONLY_FOR = {
  builder: ['done', 'ask', 'request-scope'],
  reviewer: ['verdict'],
  stage: ['hand-in'],
} satisfies Record<string, string[]>;

/** What any member of a team needs to follow the others and to report. Briefings and role cards name these. */
const TEAM_TOOLS = ['list', 'message', 'inbox', 'screen', 'owners', 'role', 'mission', 'board', 'kb'];
/** The coordinator may assign a worker a spec or a map, with the name of the skill for it. */
const WORKER_ROLE_TOOLS = ['skill_show', 'spec', 'graph'];
/** These refuse a member that may not write, and one that may not start agents. */
const NEED_WRITING = ['spec', 'mission_set'];
const NEED_STAFFING = ['run', 'do'];

/** All that a task's worker needs of these tools' arguments. The others are understood, but not declared. */
const BUILDER_ARGUMENTS: Record<string, string[]> = {
  done: ['message'],
  message: ['target', 'message'],
  'hand-in': ['document'],
};

/** These ignore `notifications/tools/list_changed`. */
const CLIENTS_THAT_LIST_ONCE = ['codex'];

export type Job = Omit<RosterEntry, 'name' | 'slot' | 'token'>;

/** crew started the member for one task or stage, and releases it after that. */
export const isStaff = ({ summonedBy, task, run }: Job): boolean => summonedBy === RUNNER.name && Boolean(task || run);

/** Those of `all` that the job has. A lead or a plain member has every tool that it can use, so a new one needs no list. */
export function toolsOfJob(job: Job, all: string[]): string[] {
  const { permissions, role, task, run } = job;
  const mayWrite = permissions !== 'read-only' && role !== 'tester';
  const mayStaff = mayWrite && permissions !== 'strict' && !task && !run;
  const withheld = [Object.values(ONLY_FOR), mayWrite ? [] : NEED_WRITING, mayStaff ? [] : NEED_STAFFING].flat(2);
  const wanted = [...ownTools(job, mayWrite), ...sharedTools(job, all).filter((tool) => !withheld.includes(tool))];
  return all.filter((tool) => wanted.includes(tool));
}

/** For a client that would not learn of a new job's tools: those that `crew role` or `crew land` could bring. */
export function toolsOfLaterJobs(job: Job, all: string[]): string[] {
  if (isStaff(job) || !CLIENTS_THAT_LIST_ONCE.includes(job.client)) return [];
  return [...toolsOfJob({ ...job, role: undefined }, all), ...(isInWorktree(job) ? ONLY_FOR.builder : [])];
}

/** The arguments of a tool that the job needs. Undefined means all. */
export function argumentsFor(job: Job, tool: string): string[] | undefined {
  return isStaff(job) && job.task && job.round === undefined && !job.role ? BUILDER_ARGUMENTS[tool] : undefined;
}

function ownTools(job: Job, mayWrite: boolean): string[] {
  const { task, round, run, persona, port } = job;
  if (round !== undefined) return ONLY_FOR.reviewer;
  if (run) return ONLY_FOR.stage;
  // Only a pipeline gives a task's worker a persona, and that worker has a document to hand in.
  if (task) return [...ONLY_FOR.builder, 'message', ...(persona && isStaff(job) ? ONLY_FOR.stage : [])];
  // A member's own worktree comes with a port. Any other may be that of a task which was started with --no-agent.
  return mayWrite && port === undefined && isInWorktree(job) ? ONLY_FOR.builder : [];
}

function sharedTools(job: Job, all: string[]): string[] {
  if (job.role === 'coordinator') return all;
  if (job.role) return [...TEAM_TOOLS, ...(job.role === 'worker' ? WORKER_ROLE_TOOLS : [])];
  if (isStaff(job)) return [];
  // A member whose work has become a task still has the briefing that it began with.
  return job.task ? TEAM_TOOLS : all;
}

function isInWorktree({ cwd }: Job): boolean {
  const checkout = findCheckout(cwd);
  return checkout !== undefined && checkout.dir !== checkout.root;
}
