// The glyphs, words and colours that show the state of members, needs, assignments and tasks.
import type { Assignment, AssignmentState } from '../protocol/assignments.ts';
import type { MemberInfo, State } from '../protocol/members.ts';
import type { Need } from '../protocol/snapshot.ts';
import { isUnderWay, type TaskInfo } from '../protocol/tasks.ts';
import { formatAge, oneLine } from '../protocol/text.ts';
import { bold, dim, plain, type Span, type Tone, toned } from './surface.ts';

interface Look {
  glyph: string;
  word: string;
  tone?: Tone;
}

/** Every colour has a glyph and a word beside it. */
const LOOKS: Record<State | 'done' | 'failed' | 'shell', Look> = {
  starting: { glyph: '◌', word: 'starting' },
  idle: { glyph: '○', word: 'idle' },
  working: { glyph: '●', word: 'working', tone: 'busy' },
  blocked: { glyph: '!', word: 'asks', tone: 'alert' },
  limited: { glyph: '◷', word: 'limited', tone: 'alert' },
  asleep: { glyph: 'z', word: 'asleep' },
  exited: { glyph: '×', word: 'exited', tone: 'bad' },
  unknown: { glyph: '?', word: 'unknown' },
  done: { glyph: '✓', word: 'done', tone: 'good' },
  failed: { glyph: '✗', word: 'failed', tone: 'bad' },
  shell: { glyph: '$', word: 'shell' },
};

const NEED_GLYPHS: Record<Need['kind'], Span> = {
  question: bold('!', 'alert'),
  request: bold('◆', 'alert'),
  task: bold('◆', 'alert'),
  crash: bold('×', 'bad'),
  undelivered: bold('✗', 'bad'),
  mail: bold('»', 'alert'),
  loop: bold('⇄', 'alert'),
  stopped: bold('■', 'alert'),
  held: bold('…', 'alert'),
  file: bold('✗', 'bad'),
};

type MemberFacts = Pick<MemberInfo, 'state' | 'outcome' | 'client' | 'since'>;

/** A shell that reports no state. It is shown as `shell`, and not as `unknown`. */
export function isPlainShell({ state, outcome, client }: MemberFacts): boolean {
  return client === 'shell' && state === 'unknown' && !outcome;
}

export function memberLook(member: MemberFacts): { glyph: Span; word: Span } {
  const { state, outcome, since } = member;
  const { glyph, word, tone } = LOOKS[isPlainShell(member) ? 'shell' : (outcome ?? state)];
  const age = Date.now() - since;
  const text = state === 'working' && age >= 60_000 ? `${word} ${formatAge(age)}` : word;
  return tone ? { glyph: bold(glyph, tone), word: toned(text, tone) } : { glyph: dim(glyph), word: dim(text) };
}

export function needSpans({ kind, subject, text }: Need): Span[] {
  return [NEED_GLYPHS[kind], bold(` ${subject}`), plain(` ${text}`)];
}

const ASSIGNMENT_TONES: Partial<Record<AssignmentState, Tone>> = {
  working: 'busy',
  verifying: 'busy',
  blocked: 'alert',
  done: 'good',
  passed: 'good',
};

export function assignmentState({ state }: Assignment): Span {
  const tone = ASSIGNMENT_TONES[state];
  return tone ? toned(state, tone) : dim(state);
}

export function taskStatus({ status, stage, merged, waitsFor, wayOn }: TaskInfo): Span {
  const isFiner = stage === 'gating' || stage === 'dropped';
  const text = oneLine(merged && status === 'done' ? 'merged' : isFiner ? stage : status, 20);
  if (waitsFor || wayOn) return toned(`◆ ${text}`, status === 'blocked' ? 'bad' : 'alert');
  return isUnderWay(status) ? toned(text, 'busy') : dim(text);
}
