// What Codex records of a conversation: why a turn failed, and where its subagents' transcripts are.

import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readPart } from '../../base/files.ts';
import type { Failure } from '../adapter.ts';
import { TRANSCRIPT_ENDING } from '../transcripts.ts';

/** A Codex transcript names its parent within this much of its first line. */
const HEAD_BYTES = 2048;
const THREAD_ID_LENGTH = 36;
/** The start of each transcript by its path. A cache, since there may be hundreds to check after each turn. */
const heads = new Map<string, string>();

type CodexWindow = { used_percent: number; resets_at?: number } | null;
interface CodexEvent {
  type?: string;
  error?: { message: string; codex_error_info?: unknown };
  rate_limits?: { primary?: CodexWindow; secondary?: CodexWindow };
}

export function codexFailure(records: unknown[]): Failure | undefined {
  const events = (records as { payload?: CodexEvent }[]).flatMap(({ payload }) => payload ?? []);
  const error = events.findLast(({ type }) => type === 'task_started' || type === 'task_complete')?.error;
  if (!error) return undefined;
  // The error's message gives the time of reset to the minute. The windows that are used up give it to the second.
  const { primary, secondary } = events.findLast(({ rate_limits: limits }) => limits)?.rate_limits ?? {};
  const resets = [primary, secondary].map((window) => (window && window.used_percent >= 100 && window.resets_at) || 0);
  const isLimit = /usage_limit|rate_limit|\b429\b/.test(JSON.stringify(error.codex_error_info ?? ''));
  return { text: error.message, isLimit, resetsAt: Math.max(...resets) * 1000 || undefined };
}

/** The transcripts of subagents lie among all other conversations, in `YEAR/MONTH/DAY/`, under names that begin with the time. */
export function codexSubagents(transcript: string): string[] {
  const thread = basename(transcript, TRANSCRIPT_ENDING).slice(-THREAD_ID_LENGTH);
  const firstDay = dirname(transcript);
  const later = (dir: string) =>
    (attempt(() => readdirSync(dir)) ?? [])
      .map((name) => join(dir, name))
      .filter((path) => path >= firstDay.slice(0, path.length));
  return later(join(firstDay, '..', '..', '..'))
    .flatMap(later)
    .flatMap(later)
    .flatMap(later)
    .filter((path) => path !== transcript && path.endsWith(TRANSCRIPT_ENDING) && subagentHeadOf(path).includes(thread));
}

/** The start of a subagent's transcript. Empty for any other transcript. */
function subagentHeadOf(path: string): string {
  const known = heads.get(path);
  if (known !== undefined) return known;
  const head = readPart(path, 0, HEAD_BYTES);
  const kept = head.includes('"subagent"') ? head : '';
  if (head) heads.set(path, kept);
  return kept;
}
