// The Office's billboard, which shows one pipeline's request, stages and findings.
import {
  hasEndedBadly,
  type Issue,
  isMended,
  PHASES,
  type Phase,
  type RunInfo,
  SEVERITIES,
  type StageInfo,
} from '../../protocol/runs.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import type { Size } from '../../pty/types.ts';
import { justify, wrap } from '../diff/text.ts';
import { bold, dim, hints, plain, type Span, type Tone, toned, widthOf } from '../surface.ts';

type Look = [glyph: string, tone?: Tone];
const STEPS: Record<StageInfo['state'], Look> = {
  done: ['✓', 'good'],
  failed: ['✗', 'bad'],
  running: ['●', 'busy'],
  waiting: ['○'],
  skipped: ['–'],
};
const STATUSES: Record<RunInfo['status'], Look> = {
  running: STEPS.running,
  waiting: ['◆', 'alert'],
  halted: ['■', 'bad'],
  ended: STEPS.done,
};
const SEVERITY_TONES: (Tone | undefined)[] = ['bad', 'bad', 'alert', 'special'];
const NO_PIPELINE = [dim('No request yet. '), ...hints([[':', 'starts one']])];

/** The pipeline on the billboard, and its place among the others. */
export interface ShownPipeline {
  pipeline: RunInfo | undefined;
  index: number;
  count: number;
}

/** For a wide window: the billboard in a frame, with one row for each rung of stages. */
export function tallBillboard(showing: ShownPipeline, { cols, rows }: Size): Span[][] {
  const { pipeline } = showing;
  const width = cols - 4;
  const rule = (ends: string, title: string, aside: Span[] = []) => [
    dim(ends[0]!),
    ...justify(title ? [bold(` ${title} `)] : [], aside, cols - 2, dim('─')),
    dim(ends[1]!),
  ];
  const framed = (spans: Span[]) => [dim('│ '), ...justify(spans, [], width), dim(' │')];
  const clamp = (spans: Span[], most: number) => {
    const lines = wrap(spans, width);
    return [...lines.slice(0, most - 1), ...(lines.length >= most ? [lines.slice(most - 1).flat()] : [])];
  };
  const head = pipeline
    ? [
        ...clamp([bold(oneLine(pipeline.request))], 2),
        justify(stageSpans(pipeline), iterationSpans(pipeline), width),
        ...(pipeline.note ? clamp([noteSpan(pipeline)], rows > 22 ? 3 : 2) : []),
      ]
    : [NO_PIPELINE];
  const lines = [
    rule('╭╮', pipeline ? oneLine(pipeline.mode, 24) : 'Billboard', placeSpans(showing)),
    ...head.map(framed),
    rule('├┤', 'Stages'),
    ...PHASES.map((rung) => framed(rungRow(pipeline, rung, width))),
    rule('├┤', 'Issues', pipeline?.issues.length ? [dim(` ${pipeline.issues.length} `)] : []),
  ];
  const issues = worstFirst(pipeline).map(issueSpans);
  const room = Math.max(0, rows - lines.length - 1);
  const list =
    issues.length > room ? [...issues.slice(0, room - 1), [dim(`and ${issues.length - room + 1} more`)]] : issues;
  const rest = Array.from({ length: room }, (_, at) => framed(list[at] ?? (at === 0 ? [dim('None found.')] : [])));
  return [...lines.slice(0, rows - 1), ...rest, rule('╰╯', '')];
}

/** For a narrow window: the rungs side by side, and the rest of the billboard in a few lines. */
export function flatBillboard(showing: ShownPipeline, cols: number): Span[][] {
  const { pipeline } = showing;
  const line = (left: Span[], right: Span[] = []) => justify([plain(' '), ...left], [...right, plain(' ')], cols);
  const ladder = line(flatLadder(pipeline, cols - 2));
  if (!pipeline) return [ladder, line(NO_PIPELINE)];
  const [worst, ...others] = worstFirst(pipeline);
  return [
    ladder,
    line([bold(oneLine(pipeline.request))], [plain(' '), ...iterationSpans(pipeline), ...placeSpans(showing)]),
    line([...stageSpans(pipeline), plain('  '), noteSpan(pipeline)]),
    ...(worst ? [line(issueSpans(worst), others.length > 0 ? [dim(` +${plural(others.length, 'issue')}`)] : [])] : []),
  ];
}

function flatLadder(pipeline: RunInfo | undefined, cols: number): Span[] {
  const rungs = PHASES.map((rung) => rungSpans(pipeline, rung));
  const gap = Math.max(0, Math.floor((cols - widthOf(rungs.flat())) / (PHASES.length - 1)));
  return rungs.flatMap((spans, index) => {
    const isReached = Boolean(spans[0]!.tone);
    const link = gap < 3 ? ' '.repeat(gap) : ` ${(isReached ? '━' : '─').repeat(gap - 2)} `;
    return index === 0 ? spans : [isReached ? toned(link, 'good') : dim(link), ...spans];
  });
}

function rungRow(pipeline: RunInfo | undefined, rung: Phase, width: number): Span[] {
  const stages = stagesOn(pipeline, rung);
  const stage =
    stages.find(({ state }) => state === 'running') ??
    stages.findLast(({ state }) => state === 'done' || state === 'failed') ??
    stages[0];
  const spans = rungSpans(pipeline, rung);
  const { tone } = spans[0]!;
  const who = { text: oneLine(stage?.persona ?? ''), dim: stage?.state !== 'running' };
  const left = [tone ? toned('╟─╢ ', tone) : dim('╟─╢ '), ...spans, plain(' '.repeat(7 - rung.length)), who];
  return justify(left, stage?.result ? [bold(` ${oneLine(stage.result, 10)}`)] : [], width);
}

function rungSpans(pipeline: RunInfo | undefined, rung: Phase): Span[] {
  const states = stagesOn(pipeline, rung).map((stage) => (isMended(pipeline!, stage) ? 'done' : stage.state));
  const isPresent = pipeline && presentStage(pipeline)?.rung === rung;
  const state = (['failed', 'waiting', 'done'] as const).find((known) => states.includes(known));
  const [glyph, tone] = isPresent ? STATUSES[pipeline.status] : STEPS[state ?? (pipeline ? 'skipped' : 'waiting')];
  return [tone ? { ...toned(`${glyph} ${rung}`, tone), bold: isPresent } : dim(`${glyph} ${rung}`)];
}

function stagesOn(pipeline: RunInfo | undefined, rung: Phase): StageInfo[] {
  return pipeline?.stages.filter((stage) => stage.rung === rung) ?? [];
}

/** The stage that runs or has halted. Between stages, the one that comes next. */
function presentStage({ status, stages }: RunInfo): StageInfo | undefined {
  if (status === 'ended') return undefined;
  const halted = status === 'halted' ? stages.findLast(({ state }) => state === 'failed') : undefined;
  return stages.find(({ state }) => state === 'running') ?? halted ?? stages.find(({ state }) => state === 'waiting');
}

function stageSpans(pipeline: RunInfo): Span[] {
  const [glyph, tone] = hasEndedBadly(pipeline) ? STEPS.failed : STATUSES[pipeline.status];
  const stage = presentStage(pipeline);
  return [bold(`${glyph} ${pipeline.status}`, tone), plain(stage ? ` ${oneLine(stage.persona)}` : '')];
}

function iterationSpans({ iteration, maxIterations }: RunInfo): Span[] {
  return maxIterations > 1 ? [dim(` iteration ${iteration}/${maxIterations}`)] : [];
}

function placeSpans({ index, count }: ShownPipeline): Span[] {
  return count > 1 ? [toned(` pipeline ${index + 1}/${count} `, 'accent')] : [];
}

function noteSpan({ note, status }: RunInfo): Span {
  return toned(oneLine(note), status === 'waiting' || status === 'halted' ? STATUSES[status][1] : undefined);
}

function worstFirst(pipeline: RunInfo | undefined): Issue[] {
  return pipeline?.issues.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)) ?? [];
}

function issueSpans({ severity, title, persona }: Issue): Span[] {
  const tone = SEVERITY_TONES[SEVERITIES.indexOf(severity)];
  const word = severity.padEnd(9);
  return [tone ? bold(word, tone) : dim(word), plain(oneLine(title)), dim(` ${oneLine(persona)}`)];
}
