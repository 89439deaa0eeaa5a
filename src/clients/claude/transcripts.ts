// What Claude Code records of a conversation: why a turn failed, and where its subagents' transcripts are.

import { basename, dirname, join } from 'node:path';
import type { Failure } from '../adapter.ts';
import { TRANSCRIPT_ENDING, transcriptsUnder } from '../transcripts.ts';

interface ClaudeRecord {
  type?: string;
  isSidechain?: boolean;
  isApiErrorMessage?: boolean;
  error?: string;
  quotaLimits?: { status?: string; resetsAt?: number };
  message?: { content?: { text?: string }[] };
}

export function claudeFailure(records: unknown[]): Failure | undefined {
  const last = (records as ClaudeRecord[]).findLast(({ type, isSidechain }) => type === 'assistant' && !isSidechain);
  if (!last?.isApiErrorMessage) return undefined;
  const { status, resetsAt = 0 } = last.quotaLimits ?? {};
  const text = last.message?.content?.[0]?.text ?? '';
  return { text, isLimit: last.error === 'rate_limit', resetsAt: status === 'rejected' ? resetsAt * 1000 : undefined };
}

/** `ID/subagents/`, beside `ID.jsonl`. */
export function claudeSubagents(transcript: string): string[] {
  return transcriptsUnder(join(dirname(transcript), basename(transcript, TRANSCRIPT_ENDING), 'subagents'));
}
