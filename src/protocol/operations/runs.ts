import type { Operation } from '../declare.ts';
import type { Texts } from '../outcome.ts';
import type { RunInfo } from '../runs.ts';
import { listing } from '../table.ts';
import { client, permissions, text } from './params.ts';

const run = { type: 'string', positional: true, required: true, help: 'The run, such as r1' } as const;

const request = {
  request: { ...text('What you want, in your own words'), required: true },
  mode: { type: 'string', value: 'M', help: 'One of crew modes; by default, the one that the request calls for' },
  iterations: { type: 'number', value: 'N', help: 'How often the code may be built and checked' },
  client: { ...client, help: "The stages' client" },
  reviewClient: { ...client, help: "The challengers' and the reviewer's client; the workers' by default" },
  permissions: { ...permissions, notForTools: true, help: 'For the stages that run commands or edit' },
} as const;

/** These need only files. */
export const MODE_OPERATIONS = {
  do: {
    summary: 'Take a request through a team of specialists',
    params: { ...request, dryRun: { type: 'boolean', help: 'Only say which mode and stages it would get' } },
    examples: ['crew do "add user authentication"', 'crew do "security audit" --dry-run'],
    server: 'none',
    isTool: true,
  },
  modes: { summary: 'List the modes of crew do', params: {}, server: 'none' },
} as const satisfies Record<string, Operation>;

export const RUN_OPERATIONS = {
  begin: { summary: 'Begin a run in a mode', params: request, server: 'start', hidden: true },
  runs: {
    summary: 'List the runs, or report on one',
    params: { run: { ...run, required: false } },
    server: 'stored',
    isTool: true,
  },
  'hand-in': {
    summary: "Hand in the document of one's stage in a run",
    params: { document: { ...text('Its whole text, in Markdown'), required: true, isPiped: true } },
    server: 'running',
    isTool: true,
  },
  proceed: {
    summary: 'Let a halted run go on, by trying its stage again or revising what was challenged',
    params: {
      run,
      message: text('What the stage is told'),
      accept: { type: 'boolean', help: "Go on in spite of a challenger's verdict or a low score" },
    },
    examples: ['crew proceed r1 "Leave out the admin page"'],
    server: 'stored',
    personOnly: true,
  },
  abandon: {
    summary: 'End a run; its documents and its task stay',
    params: { run },
    server: 'stored',
    personOnly: true,
  },
  'second-opinion': {
    summary: "Have a fresh member, on the reviewers' client, judge a run that has ended",
    params: { run: { ...run, required: false, help: 'The run; the latest by default' }, client },
    server: 'stored',
    personOnly: true,
  },
} as const satisfies Record<string, Operation>;

export interface RunResults {
  begin: RunInfo;
  runs: RunInfo[] | (RunInfo & { report: string; score?: string; notes: string[] });
  'hand-in': { run: string; document: string; result: string | null; isBuilder: boolean };
  proceed: RunInfo;
  abandon: RunInfo;
  'second-opinion': RunInfo;
}

const running = ({ id, note }: RunInfo) => ({ out: `Run ${id}: ${note}.\n` });

export const RUN_TEXTS: Texts<RunResults> = {
  runs: (runs) =>
    'report' in runs
      ? { out: runs.report }
      : listing(
          ['RUN', 'MODE', 'STATUS', 'REQUEST', ''],
          runs.map(({ id, mode, status, request, note }) => [id, mode, status, request.slice(0, 50), note]),
          'No runs. Begin one with crew do REQUEST.',
        ),
  'hand-in': ({ document, result, isBuilder }) => ({
    out: `${document} is taken${result ? `: ${result}` : ''}. ${isBuilder ? 'Call done when the code is ready.' : 'End your turn.'}\n`,
  }),
  proceed: running,
  abandon: running,
  'second-opinion': running,
};
