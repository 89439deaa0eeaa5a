import type { Check } from '../../protocol/tasks.ts';

/** A subset of JSON Schema. It is checked by hand, because loading a validator would double the time of a hook. */
export interface Shape {
  type: string | string[];
  description?: string;
  default?: unknown;
  enum?: string[];
  properties?: Record<string, Shape>;
  additionalProperties?: Shape | false;
  patternProperties?: Record<string, object>;
  required?: string[];
  items?: Shape;
  minItems?: number;
  minimum?: number;
  maximum?: number;
}

const text = (description: string, fallback?: string): Shape => ({ type: 'string', description, default: fallback });
const optionalText = (description: string, fallback: string | null = null): Shape => ({
  type: ['string', 'null'],
  description,
  default: fallback,
});
const list = (description: string, fallback: string[] = []): Shape => ({
  type: 'array',
  items: { type: 'string' },
  description,
  default: fallback,
});
const oneOrList = (description: string): Shape => ({ ...list(description), type: ['string', 'array'] });
const count = (description: string, fallback: number, minimum = 1): Shape => ({
  type: 'integer',
  minimum,
  description,
  default: fallback,
});
const flag = (description: string, fallback: boolean): Shape => ({ type: 'boolean', description, default: fallback });
const object = (properties: Record<string, Shape>, required?: string[]): Shape => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
  patternProperties: { '^\\$': {} },
});

const environment = object(
  {
    proves: { ...list('What can be shown to work there'), minItems: 1 },
    command: optionalText('How to run it there'),
    requires: list('Programs that it needs'),
    reachableFromAgents: flag('When false, its tasks end at pending-NAME until the person proves them', true),
    note: optionalText('A remark for people'),
  },
  ['proves'],
);
const deploy = object(
  {
    command: text('Run after a merge'),
    orchestratorOnly: flag('Accepted for existing files; only the person ever deploys', true),
    requires: list('Programs without which the deploy is queued'),
    note: optionalText('A remark for people'),
  },
  ['command'],
);
const check = object(
  { paths: { ...oneOrList('Files, folders or globs'), minItems: 1 }, command: text('What proves a change there') },
  ['paths', 'command'],
);

const tool = object(
  {
    tool: text('The program'),
    extensions: list('The files that it gets'),
    args: list('Its arguments'),
    fix: optionalText('What to suggest when it fails'),
  },
  ['tool', 'extensions'],
);

/** `.claude/crew.config.json`. The defaults, the checks, the JSON schema and the manual all come from this. */
export const CONFIG_SHAPE = object({
  project: text("The project's name, used for its worktrees", ''),
  verify: text('The command that proves a task', ''),
  checks: {
    type: 'array',
    items: check,
    description: 'More commands, each for changes under its paths: paths, command',
    default: [],
  },
  quickVerify: optionalText('A faster part of it, for workers to iterate with'),
  prepare: oneOrList('Commands that make a fresh worktree able to run'),
  baseBranch: text('Where tasks start from and land', 'main'),
  landing: { ...text('How tasks land: merge or pull-request', 'merge'), enum: ['merge', 'pull-request'] },
  remote: text('Where pull requests go', 'origin'),
  syncSeconds: { ...count('How often open pull requests are looked at', 60), maximum: 86_400 },
  branchPrefix: text("The beginning of a task's branch", 'crew/'),
  worktreeDir: text('Where worktrees go, from the main checkout', '..'),
  tasksDir: text('Where task files are', '.claude/tasks'),
  plansDir: text('Where plans are', '.claude/plans'),
  projectBrief: text('Rules that workers and reviewers are given', '.claude/crew/project.md'),
  log: optionalText('The cost log', '.claude/crew/log.jsonl'),
  graphProject: optionalText("The project's name in the memory graph, if it is not project"),
  graphSeconds: { ...count('How long a read of the memory graph may take', 10), maximum: 600 },
  decisionsFile: optionalText('Accepted for existing files'),
  backlogFile: optionalText('Accepted for existing files'),
  reviewRounds: count('Rounds of review before the person decides', 2),
  gateFailures: count('Failed gates in a row before the person decides', 3),
  commandTimeoutSeconds: { ...count('How long prepare, verify or deploy may take', 1800), maximum: 86_400 },
  nudgeSeconds: count('How long a worker or reviewer may sit idle before it is reminded', 30),
  stageSeconds: { ...count("How long one turn of a pipeline's stage may take", 3600), maximum: 86_400 },
  parallelTasks: count('How many tasks run --all keeps going', 4),
  parallelGates: { ...count('How many gates run at once; the others wait', 2), maximum: 128 },
  models: {
    type: 'object',
    additionalProperties: { type: 'string' },
    description: "Claude Code's model for each tier that a task's model: names",
    default: { default: 'sonnet', critical: 'opus' },
  },
  scopes: object({
    fromDir: oneOrList('Source folders whose contents name the commit scopes'),
    extra: list('More commit scopes'),
  }),
  commit: object({
    enforce: flag('Whether the commit-msg hook checks anything', true),
    types: {
      ...list('Commit types', ['feat', 'fix', 'docs', 'refactor', 'perf', 'test', 'build', 'chore', 'revert']),
      minItems: 1,
    },
    subjectMax: count('Characters in a subject', 72),
    bodyMaxLines: count('Lines in a body', 4, 0),
    requireScope: flag('Whether a subject needs a scope', false),
    banned: list('Text that no message may hold'),
  }),
  comments: object({
    warnAddedRatio: {
      type: 'number',
      minimum: 0,
      maximum: 1,
      description: 'The share of added lines in comments that earns a warning',
      default: 0.25,
    },
    extensions: list('The files that count as code', '.js .mjs .cjs .ts .mts .cts .tsx .jsx .css .py'.split(' ')),
  }),
  preCommit: {
    type: 'array',
    items: tool,
    description: 'Tools for staged files: tool, extensions, args, fix',
    default: [],
  },
  environments: {
    type: 'object',
    additionalProperties: environment,
    description: 'Where tasks can be proven: proves, command, requires, reachableFromAgents, note',
    default: {},
  },
  deploy: { ...deploy, type: ['object', 'null'], default: null },
});

export interface Config {
  project: string;
  verify: string;
  checks: Check[];
  quickVerify: string | null;
  prepare: string[];
  baseBranch: string;
  landing: 'merge' | 'pull-request';
  remote: string;
  syncSeconds: number;
  branchPrefix: string;
  worktreeDir: string;
  tasksDir: string;
  plansDir: string;
  projectBrief: string;
  log: string | null;
  graphProject: string | null;
  graphSeconds: number;
  reviewRounds: number;
  gateFailures: number;
  commandTimeoutSeconds: number;
  nudgeSeconds: number;
  stageSeconds: number;
  parallelTasks: number;
  parallelGates: number;
  models: Record<string, string>;
  scopes: { fromDir: string[]; extra: string[] };
  commit: {
    enforce: boolean;
    types: string[];
    subjectMax: number;
    bodyMaxLines: number;
    requireScope: boolean;
    banned: string[];
  };
  comments: { warnAddedRatio: number; extensions: string[] };
  preCommit: { tool: string; extensions: string[]; args: string[]; fix: string | null }[];
  environments: Record<
    string,
    { proves: string[]; command: string | null; requires: string[]; reachableFromAgents: boolean; note: string | null }
  >;
  deploy: { command: string; requires: string[]; note: string | null } | null;
}
