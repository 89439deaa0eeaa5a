// Where clients keep the transcripts of the subagents that a conversation has started.

import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../base/attempt.ts';
import { namesIn, readPart } from '../base/files.ts';

const EXTENSION = '.jsonl';
/** A Codex transcript names its parent within this much of its first line. */
const HEAD_BYTES = 2048;
const THREAD_ID_LENGTH = 36;
/** There may be hundreds to look through after each turn. */
const heads = new Map<string, string>();

/** `ID/subagents/`, beside `ID.jsonl`. */
export function claudeSubagents(transcript: string): string[] {
  return transcriptsUnder(join(dirname(transcript), basename(transcript, EXTENSION), 'subagents'));
}

/** A folder named after the session, beside a transcript whose name ends with the start of that name. */
export function geminiSubagents(transcript: string): string[] {
  const start = basename(transcript, EXTENSION).split('-').at(-1)!;
  const folders = namesIn(dirname(transcript)).filter((name) => name.startsWith(start));
  return folders.flatMap((name) => transcriptsUnder(join(dirname(transcript), name)));
}

/** They lie among all other conversations, in `YEAR/MONTH/DAY/`, under names that begin with the time. */
export function codexSubagents(transcript: string): string[] {
  const thread = basename(transcript, EXTENSION).slice(-THREAD_ID_LENGTH);
  const firstDay = dirname(transcript);
  const later = (dir: string) =>
    (attempt(() => readdirSync(dir)) ?? [])
      .map((name) => join(dir, name))
      .filter((path) => path >= firstDay.slice(0, path.length));
  return later(join(firstDay, '..', '..', '..'))
    .flatMap(later)
    .flatMap(later)
    .flatMap(later)
    .filter((path) => path !== transcript && path.endsWith(EXTENSION) && subagentHeadOf(path).includes(thread));
}

/** Empty for a conversation of its own. */
function subagentHeadOf(path: string): string {
  const known = heads.get(path);
  if (known !== undefined) return known;
  const head = readPart(path, 0, HEAD_BYTES);
  const kept = head.includes('"subagent"') ? head : '';
  if (head) heads.set(path, kept);
  return kept;
}

function transcriptsUnder(dir: string): string[] {
  const names = attempt(() => readdirSync(dir, { recursive: true, encoding: 'utf8' })) ?? [];
  return names.filter((name) => name.endsWith(EXTENSION)).map((name) => join(dir, name));
}
