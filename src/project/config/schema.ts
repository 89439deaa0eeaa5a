// The keys of `.claude/crew.config.json`. The defaults, the checks, the JSON Schema and the manual all come from here.
import * as z from 'zod/mini';
import { isObject } from '../../base/json.ts';
import { filledText, orText } from '../../base/validate.ts';
import type { Access, Config } from './shape.ts';

/** A configuration key with its description for the manual. A key without a `fallback` is required. */
function key<Value>(schema: z.ZodMiniType<Value>, description: string, fallback?: Value): z.ZodMiniType<Value> {
  if (fallback === undefined) return schema.check(z.describe(description));
  // `check` would copy the schema, which every hook would wait for.
  return z.prefault(schema, fallback as never).register(z.globalRegistry, { description });
}

const STRING = z.string();
const STRINGS = z.array(STRING);
const NULLABLE = z.nullable(STRING);
const textOrList = (items: typeof STRINGS) =>
  orText(items.check(z.meta({ type: ['string', 'array'] })), (one) => [one].filter(Boolean));
const text = (description: string, fallback?: string) => key(STRING, description, fallback);
const optionalText = (description: string, fallback: string | null = null) => key(NULLABLE, description, fallback);
const list = (description: string, fallback: string[] = []) => key(STRINGS, description, fallback);
const flag = (description: string, fallback: boolean) => key(z.boolean(), description, fallback);
const integer = (least: number) =>
  z.int({ error: ({ code }) => (code === 'invalid_type' ? 'must be integer' : undefined) }).check(z.gte(least));
const count = (description: string, fallback: number, most?: number) =>
  key(most ? integer(1).check(z.lte(most)) : integer(1), description, fallback);
const section = <Value>(fields: z.ZodMiniType<Value>) => z.prefault(fields, {});
/** An object that many configurations lack. Its schema is made on first use, because every hook waits for this file. */
const entry = <Shape extends z.core.$ZodLooseShape>(shape: () => Shape) => z.lazy(() => z.object(shape()));
/** An object whose keys the person chooses. A key that begins with `$` is a comment. */
const named = <Value extends z.ZodMiniType>(value: Value, usual = {}) =>
  z.pipe(
    z.transform((given) =>
      isObject(given)
        ? Object.fromEntries(Object.entries({ ...usual, ...given }).filter(([name]) => name[0] !== '$'))
        : given,
    ),
    z.record(STRING, value),
  );

const MODELS = { default: 'sonnet', critical: 'opus' };
const COMMIT_TYPES = ['feat', 'fix', 'docs', 'refactor', 'perf', 'test', 'build', 'chore', 'revert'];
const FILLED = STRINGS.check(z.minLength(1));

const environment = entry(() => ({
  proves: key(FILLED, 'What can be shown to work there'),
  command: optionalText('How to run it there'),
  requires: list('Programs that it needs'),
  reachableFromAgents: flag('When false, its tasks end at pending-NAME until the person proves them', true),
  note: optionalText('A remark for people'),
}));
const deploy = entry(() => ({
  command: text('Run after a merge'),
  orchestratorOnly: flag('Has no effect; only the person ever deploys', true),
  requires: list('Programs without which the deploy is queued'),
  note: optionalText('A remark for people'),
}));
const check = entry(() => ({
  paths: key(textOrList(FILLED), 'Files, folders or globs'),
  command: key(filledText, 'What proves a change there'),
}));
const tool = entry(() => ({
  tool: text('The program'),
  extensions: key(STRINGS, 'The files that it gets'),
  args: list('Its arguments'),
  fix: optionalText('What to suggest when it fails'),
}));
const scopes = z.object({
  fromDir: key(textOrList(STRINGS), 'Source folders whose contents name the commit scopes', []),
  extra: list('More commit scopes'),
});
const commit = z.object({
  enforce: flag('Whether the commit-msg hook checks anything', true),
  types: key(FILLED, 'Commit types', COMMIT_TYPES),
  subjectMax: count('Characters in a subject', 72),
  bodyMaxLines: key(integer(0), 'Lines in a body', 4),
  requireScope: flag('Whether a subject needs a scope', false),
  banned: list('Text that no message may hold'),
});
const share = z.number().check(z.gte(0), z.lte(1));
const comments = z.object({
  warnAddedRatio: key(share, 'The share of added lines in comments that earns a warning', 0.25),
  extensions: list('The files that count as code', '.js .mjs .cjs .ts .mts .cts .tsx .jsx .css .py'.split(' ')),
});
const access = entry(() => ({
  hosts: list('Hosts, such as example.com, *.example.com or example.com:8443'),
  ports: key(z.array(integer(1).check(z.lte(65_535))), "Ports of your machine's loopback", []),
  sockets: list('Unix sockets'),
  folders: list('Folders to read and write'),
  readOnly: list('Files and folders to read'),
  variables: list('Variables that look like logins'),
}));
const sandbox = z.pipe(
  z.transform((given) => (given === true ? {} : given)),
  z.union(
    [z.literal(false), access],
    'must be false, or have lists of hosts, ports, sockets, folders, readOnly or variables',
  ),
);
const landing = orText(z.enum(['merge', 'pull-request']), (word) => word.trim().toLowerCase().replace(/[\s_]/g, '-'));

export const CONFIG_SCHEMA: z.ZodMiniType<Config> = z.object({
  project: text("The project's name, used for its worktrees", ''),
  verify: text('The command that proves a task', ''),
  checks: key(z.array(check), 'More commands, each for changes under its paths: paths, command', []),
  quickVerify: optionalText('A faster part of it, for workers to iterate with'),
  prepare: key(textOrList(STRINGS), 'Commands that make a fresh worktree able to run', []),
  sandbox: key(
    sandbox,
    'More that commands may reach: hosts, ports, sockets, folders, readOnly, variables. false turns the sandbox off',
    {} as Access,
  ),
  baseBranch: text('The branch that tasks start from and merge into', 'main'),
  landing: key(landing, 'How tasks reach the base branch: merge or pull-request', 'merge'),
  remote: text('Where pull requests go', 'origin'),
  syncSeconds: count('How often open pull requests are looked at', 60, 86_400),
  branchPrefix: text("The beginning of a task's branch", 'crew/'),
  worktreeDir: text('Where worktrees go, from the main checkout', '..'),
  tasksDir: text('Where task files are', '.claude/tasks'),
  plansDir: text('Where plans are', '.claude/plans'),
  projectBrief: text('Rules that workers and reviewers are given', '.claude/crew/project.md'),
  log: optionalText('The cost log', '.claude/crew/log.jsonl'),
  graphProject: optionalText("The project's name in the memory graph, if it is not project"),
  graphSeconds: count('How long a read of the memory graph may take', 10, 600),
  decisionsFile: optionalText('Has no effect; allowed so that existing files stay valid'),
  backlogFile: optionalText('Has no effect; allowed so that existing files stay valid'),
  scopeRequests: key(
    z.enum(['card', 'ask']),
    'card grants harmless requests for files at once; with ask, each waits',
    'card',
  ),
  reviewRounds: count('Rounds of review before the person decides', 2),
  gateFailures: count('Failed gates in a row before the person decides', 3),
  commandTimeoutSeconds: count('How long prepare, verify or deploy may take', 1800, 86_400),
  nudgeSeconds: count('How long a worker or reviewer may sit idle before it is reminded', 30),
  stallSeconds: count('How long a worker or reviewer may show no sign of life before you are told', 900, 86_400),
  stageSeconds: count("How long one turn of a pipeline's stage may take", 3600, 86_400),
  parallelTasks: count('How many tasks run --all and approve --run keep going', 4),
  parallelGates: count('How many gates run at once; the others wait', 2, 128),
  models: key(named(STRING, MODELS), "Claude Code's model for each tier that a task's model: names", MODELS),
  scopes: section(scopes),
  commit: section(commit),
  comments: section(comments),
  preCommit: key(z.array(tool), 'Tools for staged files: tool, extensions, args, fix', []),
  environments: key(
    named(environment),
    'Where tasks can be proven: proves, command, requires, reachableFromAgents, note',
    {},
  ),
  deploy: z._default(z.nullable(deploy), null),
});
