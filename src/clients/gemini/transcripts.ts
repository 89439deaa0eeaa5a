// What Gemini CLI records of a conversation: why a turn failed, and where its subagents' transcripts are.

import { basename, dirname, join } from 'node:path';
import { namesIn } from '../../base/files.ts';
import type { Failure } from '../adapter.ts';
import { TRANSCRIPT_ENDING, transcriptsUnder } from '../transcripts.ts';

export function geminiFailure(records: unknown[]): Failure | undefined {
  const last = (records as { type?: string; content?: unknown }[]).findLast(({ type }) => type !== 'info');
  const text = last?.type === 'error' ? /^\[API Error: (.*)\]/s.exec(String(last.content))?.[1] : undefined;
  return text ? { text } : undefined;
}

/** Subagents are in a folder named after the session id. The main transcript's name ends with the start of that id. */
export function geminiSubagents(transcript: string): string[] {
  const start = basename(transcript, TRANSCRIPT_ENDING).split('-').at(-1)!;
  const folders = namesIn(dirname(transcript)).filter((name) => name.startsWith(start));
  return folders.flatMap((name) => transcriptsUnder(join(dirname(transcript), name)));
}
