import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { text } from '../../protocol/params.ts';
import { SEVERITIES } from '../../protocol/runs.ts';
import { handIn } from '../pipeline/hand-in.ts';
import type { PipelineParts } from '../pipeline/parts.ts';
import { CRITERION_STATUSES } from '../pipeline/statement.ts';
import { JUDGEMENT_STATUSES } from '../score/judgements.ts';

const optional = (help: string) => ({ type: 'string', help }) as const;
const required = (help: string) => ({ type: 'string', required: true, help }) as const;

export default serverCommand({
  summary: 'Hand in the document of your stage in a pipeline',
  topic: 'For agents',
  params: {
    document: { ...text('Its whole text, in Markdown'), required: true, isPiped: true },
    findings: {
      type: 'records',
      value: 'JSON',
      help: 'Each open finding, or [] for none',
      fields: {
        severity: { ...required('critical, blocking and high send the work back'), choices: SEVERITIES },
        title: required('What is wrong, in one line'),
        where: optional('The file and line, or the section'),
        detail: optional('The evidence, the consequence and the fix'),
        vector: { type: 'number', help: 'For a challenger: the number of the vector that found it' },
      },
    },
    criteria: {
      type: 'records',
      value: 'JSON',
      help: 'Each acceptance criterion that was checked',
      fields: {
        criterion: required('What was promised'),
        status: { ...required('unmet sends the work back'), choices: CRITERION_STATUSES },
        evidence: optional('What shows it'),
      },
    },
    verdict: { ...optional('It must follow from the findings'), value: 'V', choices: ['approved', 'revise', 'reject'] },
    score: { type: 'number', value: 'N', help: 'The overall score, for a stage that gives one' },
    judgements: {
      type: 'records',
      value: 'JSON',
      help: 'For the coherence auditor: each requirement that is said to be built',
      fields: {
        status: { ...required('MISSING_IN_CODE sends the work back'), choices: JUDGEMENT_STATUSES },
        confidence: { type: 'number', required: true, help: 'From 1 to 10' },
        requirement: required('Such as 01-plan.md#limits'),
        code: required('Such as src/upload.ts:42'),
        evidence: required('What the code does, or where you looked for it'),
      },
    },
    files: { type: 'list', value: 'PATH', help: 'The files, folders and globs that the work must change, or none' },
    interface: { ...optional('Whether the work has a user interface'), value: 'ANSWER', choices: ['yes', 'no'] },
  },
  examples: [`crew hand-in --findings '[{"severity": "high", "title": "The token is logged"}]' - < review.md`],
  server: 'running',
  isTool: true,

  run(args, { app, actor, member }: Call<PipelineParts>) {
    if (actor.kind !== 'member') throw new CrewError("Only a run's own member hands in its document.", 'failed');
    const { run, document, label } = handIn(app.runs, member!.entry, args);
    return { run: run.id, document, result: label, isBuilder: Boolean(member!.entry.task) };
  },

  format: ({ document, result, isBuilder }) => ({
    out: `${document} is taken${result ? `: ${result}` : ''}. ${isBuilder ? 'Call done when the code is ready.' : 'End your turn.'}\n`,
  }),
});
