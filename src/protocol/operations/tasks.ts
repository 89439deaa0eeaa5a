import type { Operation } from '../declare.ts';
import { LIMITS } from '../limits.ts';
import { VERDICTS } from '../tasks.ts';
import { client, name, permissions, person, task, text, yes } from './params.ts';
import { REVIEW_OPERATIONS } from './review.ts';

const ownTask = {
  ...task,
  required: false,
  help: "An id, a slug or a path; the caller's own task by default",
} as const;
const seen = { type: 'string', value: 'ID', help: 'Only if the task is still as crew card showed it' } as const;
const reviewClient = {
  ...client,
  help: "The reviewers' client, or person for yourself; the workers' by default",
} as const;
const anyone = { server: 'none' } as const;
const tool = { server: 'none', isTool: true } as const;

/** These need only files and git. */
export const TASK_OPERATIONS = {
  spec: {
    summary: 'Write a draft task with the next free number',
    params: {
      title: { ...name, help: 'What it does' },
      files: { type: 'list', value: 'PATH', help: 'What it may change: files, folders ending in /, or globs' },
      body: {
        type: 'string',
        value: 'TEXT',
        stdinLimit: LIMITS.textFileBytes,
        help: 'The spec below its title, in place of the template',
      },
      after: { type: 'list', value: 'TASK', help: 'Tasks that must be merged first' },
    },
    examples: ['crew spec "Add a retry banner" --files src/player/ test/player/'],
    ...tool,
  },
  'spec-template': { summary: 'Print the template for a spec', params: {}, ...anyone },
  approve: { summary: 'Approve a spec and the commands that will run for it', params: { task, yes, seen }, ...person },
  accept: {
    summary: "See the commands that this repository's configuration names, and let crew run them",
    params: { yes },
    examples: ['crew accept'],
    ...person,
  },
  run: {
    summary: 'Build approved tasks, each in its own worktree, up to a merge card',
    params: {
      task: { type: 'list', positional: true, help: 'The tasks' },
      all: { type: 'boolean', help: 'Every approved task, as room and order allow' },
      client: { ...client, help: "The workers' client" },
      reviewClient,
      permissions: { ...permissions, notForTools: true, help: "The workers' permissions" },
      noAgent: { type: 'boolean', notForTools: true, help: 'Only cut and prepare the worktree' },
    },
    examples: ['crew run 7', 'crew run --all --client claude --review-client codex'],
    ...tool,
  },
  land: {
    summary: "Take a member's work that had no spec through the gate and a review, to a merge card",
    params: {
      member: { ...name, help: 'A member that was summoned with --worktree' },
      title: { type: 'string', value: 'TEXT', help: "What the work does; its first commit's subject by default" },
      reviewClient,
      dryRun: { type: 'boolean', help: 'Only show the files and the commands' },
      seen: { ...seen, help: 'Only if they are still as --dry-run --json showed them' },
      yes,
    },
    examples: ['crew land flint --title "Fix the flaky login test"'],
    ...person,
  },
  reassign: {
    summary: 'Give a task to another client: its review while one is open, else its building',
    params: { task, client: { ...name, help: 'The client' } },
    examples: ['crew reassign 7 codex'],
    ...person,
  },
  done: {
    summary: 'Hand work over to be committed, gated and reviewed',
    params: {
      task: ownTask,
      message: { type: 'string', value: 'TEXT', help: "The commit message, if the task's title will not do" },
    },
    ...tool,
  },
  ask: {
    summary: "Ask the person about one's task",
    params: { question: { ...text('The question'), required: true } },
    ...tool,
  },
  'request-scope': {
    summary: "Ask the person to let one's task change more files",
    params: {
      path: { type: 'list', positional: true, required: true, help: 'The files' },
      why: { type: 'string', value: 'TEXT', required: true, help: 'The reason' },
    },
    ...tool,
  },
  reply: {
    summary: "Answer a worker's question, or send finished work back with a comment",
    params: {
      task,
      message: text('The answer or comment'),
      grant: { type: 'boolean', help: 'Allow the files that it asked for' },
      seen,
    },
    examples: ['crew reply 7 "Use the existing banner"', 'crew reply 7 --grant'],
    ...person,
  },
  scope: {
    summary: "Check a task's changed files against its spec",
    params: { task, base: { ...name, required: false, help: 'Compare with this commit' } },
    ...tool,
  },
  gate: {
    summary: "Run prepare, scope and verify in a task's worktree, and stamp the commit",
    params: { task, check: { type: 'boolean', help: 'Only say whether the stamp still holds' } },
    ...anyone,
  },
  review: { summary: 'Open a round of review', params: { task }, ...anyone },
  verdict: {
    summary: "Give the reviewer's verdict on the open round",
    params: {
      task,
      verdict: { ...name, choices: VERDICTS, help: 'The verdict' },
      message: text('The findings'),
      seen: { ...seen, notForTools: true },
    },
    examples: ['crew verdict 7 pass', 'crew verdict 7 changes "No test covers the timeout"'],
    ...tool,
  },
  ...REVIEW_OPERATIONS,
  close: {
    summary: 'Merge a reviewed task into the base branch, or open its pull request',
    params: { task, yes, seen },
    ...person,
  },
  sync: {
    summary: 'Take in what has happened to open pull requests',
    params: { task: { ...ownTask, help: 'Only this task' } },
    ...anyone,
  },
  undo: { summary: 'Revert a merged task, through the gate, and reopen it', params: { task, yes }, ...person },
  prove: {
    summary: 'Say that a task works in the environment that it waited for',
    params: { task, env: { ...name, help: 'The environment' } },
    ...person,
  },
  deploy: { summary: 'Run the deploy command for merged tasks that are queued for it', params: {}, ...person },
  retry: {
    summary: 'Let a blocked task go on',
    params: {
      task,
      rounds: { type: 'number', value: 'N', help: 'More rounds of review; 1 by default if they ran out' },
    },
    ...person,
  },
  drop: { summary: 'Give a task up; its branch and any edits are kept', params: { task, yes }, ...person },
  board: { summary: 'List the tasks, and write BOARD.md', params: {}, ...tool },
  collisions: { summary: "List other branches' commits that touch a task's files", params: { task }, ...tool },
  conflicts: { summary: 'List the live branches that would conflict with each other', params: {}, ...tool },
  preflight: {
    summary: 'Say what an environment can prove',
    params: { env: { ...name, required: false, help: 'The first by default' } },
    ...anyone,
  },
  log: {
    summary: 'Append an event to the cost log',
    params: { task, event: { ...name, help: 'What happened' } },
    ...anyone,
  },
  'commit-msg': {
    summary: 'Check a commit message (a git hook)',
    params: { file: { ...name, help: 'The message' } },
    ...anyone,
  },
  'pre-commit': { summary: 'Run the configured tools on the staged files (a git hook)', params: {}, ...anyone },
  'hook scope': { summary: "Refuse a write outside a task's files (a client's hook)", params: {}, ...anyone },
  settle: {
    summary: 'Commit, gate and open the review of work that was handed over',
    params: { task },
    ...anyone,
    hidden: true,
  },
  worktree: { summary: 'Cut and prepare a worktree for a member', params: { name }, ...person, hidden: true },
} as const satisfies Record<string, Operation>;

export type TaskOperation = keyof typeof TASK_OPERATIONS;
