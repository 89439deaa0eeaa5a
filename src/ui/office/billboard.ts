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
const NO_RUN = [dim('No request yet. '), ...hints([[':', 'starts one']])];

/** The pipeline on the billboard, and its place among the others. */
export interface ShownPipeline {
  run: RunInfo | undefined;
  index: number;
  count: number;
}

/** For a wide window: the billboard in a frame, with one row for each rung of stages. */
export function tallBillboard(showing: ShownPipeline, { cols, rows }: Size): Span[][] {
  const { run } = showing;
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
  const head = run
    ? [
        ...clamp([bold(oneLine(run.request))], 2),
        justify(stageSpans(run), iterationSpans(run), width),
        ...(run.note ? clamp([noteSpan(run)], rows > 22 ? 3 : 2) : []),
      ]
    : [NO_RUN];
  const lines = [
    rule('╭╮', run ? oneLine(run.mode, 24) : 'Billboard', placeSpans(showing)),
    ...head.map(framed),
    rule('├┤', 'Stages'),
    ...PHASES.map((rung) => framed(rungRow(run, rung, width))),
    rule('├┤', 'Issues', run?.issues.length ? [dim(` ${run.issues.length} `)] : []),
  ];
  const issues = worstFirst(run).map(issueSpans);
  const room = Math.max(0, rows - lines.length - 1);
  const list =
    issues.length > room ? [...issues.slice(0, room - 1), [dim(`and ${issues.length - room + 1} more`)]] : issues;
  const rest = Array.from({ length: room }, (_, at) => framed(list[at] ?? (at === 0 ? [dim('None found.')] : [])));
  return [...lines.slice(0, rows - 1), ...rest, rule('╰╯', '')];
}

/** For a narrow window: the rungs side by side, and the rest of the billboard in a few lines. */
export function flatBillboard(showing: ShownPipeline, cols: number): Span[][] {
  const { run } = showing;
  const line = (left: Span[], right: Span[] = []) => justify([plain(' '), ...left], [...right, plain(' ')], cols);
  const ladder = line(flatLadder(run, cols - 2));
  if (!run) return [ladder, line(NO_RUN)];
  const [worst, ...others] = worstFirst(run);
  return [
    ladder,
    line([bold(oneLine(run.request))], [plain(' '), ...iterationSpans(run), ...placeSpans(showing)]),
    line([...stageSpans(run), plain('  '), noteSpan(run)]),
    ...(worst ? [line(issueSpans(worst), others.length > 0 ? [dim(` +${plural(others.length, 'issue')}`)] : [])] : []),
  ];
}

function flatLadder(run: RunInfo | undefined, cols: number): Span[] {
  const rungs = PHASES.map((rung) => rungSpans(run, rung));
  const gap = Math.max(0, Math.floor((cols - widthOf(rungs.flat())) / (PHASES.length - 1)));
  return rungs.flatMap((spans, index) => {
    const isReached = Boolean(spans[0]!.tone);
    const link = gap < 3 ? ' '.repeat(gap) : ` ${(isReached ? '━' : '─').repeat(gap - 2)} `;
    return index === 0 ? spans : [isReached ? toned(link, 'good') : dim(link), ...spans];
  });
}

function rungRow(run: RunInfo | undefined, rung: Phase, width: number): Span[] {
  const stages = stagesOn(run, rung);
  const stage =
    stages.find(({ state }) => state === 'running') ??
    stages.findLast(({ state }) => state === 'done' || state === 'failed') ??
    stages[0];
  const spans = rungSpans(run, rung);
  const { tone } = spans[0]!;
  const who = { text: oneLine(stage?.persona ?? ''), dim: stage?.state !== 'running' };
  const left = [tone ? toned('╟─╢ ', tone) : dim('╟─╢ '), ...spans, plain(' '.repeat(7 - rung.length)), who];
  return justify(left, stage?.result ? [bold(` ${oneLine(stage.result, 10)}`)] : [], width);
}

function rungSpans(run: RunInfo | undefined, rung: Phase): Span[] {
  const states = stagesOn(run, rung).map((stage) => (isMended(run!, stage) ? 'done' : stage.state));
  const isPresent = run && presentStage(run)?.rung === rung;
  const state =
    (['failed', 'waiting', 'done'] as const).find((known) => states.includes(known)) ?? (run ? 'skipped' : 'waiting');
  const [glyph, tone] = isPresent ? STATUSES[run.status] : STEPS[state];
  return [tone ? { ...toned(`${glyph} ${rung}`, tone), bold: isPresent } : dim(`${glyph} ${rung}`)];
}

function stagesOn(run: RunInfo | undefined, rung: Phase): StageInfo[] {
  return run?.stages.filter((stage) => stage.rung === rung) ?? [];
}

/** The stage that runs or has halted. Between stages, the one that comes next. */
function presentStage({ status, stages }: RunInfo): StageInfo | undefined {
  if (status === 'ended') return undefined;
  const halted = status === 'halted' ? stages.findLast(({ state }) => state === 'failed') : undefined;
  return stages.find(({ state }) => state === 'running') ?? halted ?? stages.find(({ state }) => state === 'waiting');
}

function stageSpans(run: RunInfo): Span[] {
  const [glyph, tone] = hasEndedBadly(run) ? STEPS.failed : STATUSES[run.status];
  const stage = presentStage(run);
  return [bold(`${glyph} ${run.status}`, tone), plain(stage ? ` ${oneLine(stage.persona)}` : '')];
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

function worstFirst(run: RunInfo | undefined): Issue[] {
  return run?.issues.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)) ?? [];
}

function issueSpans({ severity, title, persona }: Issue): Span[] {
  const tone = SEVERITY_TONES[SEVERITIES.indexOf(severity)];
  const word = severity.padEnd(9);
  return [tone ? bold(word, tone) : dim(word), plain(oneLine(title)), dim(` ${oneLine(persona)}`)];
}
