// How the clients that take no plugin record a failed turn. Each function gets the records of that turn.
import type { Failure } from './adapter.ts';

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
  // Its message gives only the minute. The windows that are used up have the second.
  const { primary, secondary } = events.findLast(({ rate_limits: limits }) => limits)?.rate_limits ?? {};
  const resets = [primary, secondary].map((window) => (window && window.used_percent >= 100 && window.resets_at) || 0);
  const isLimit = /usage_limit|rate_limit|\b429\b/.test(JSON.stringify(error.codex_error_info ?? ''));
  return { text: error.message, isLimit, resetsAt: Math.max(...resets) * 1000 || undefined };
}

export function geminiFailure(records: unknown[]): Failure | undefined {
  const last = (records as { type?: string; content?: unknown }[]).findLast(({ type }) => type !== 'info');
  const text = last?.type === 'error' ? /^\[API Error: (.*)\]/s.exec(String(last.content))?.[1] : undefined;
  return text ? { text } : undefined;
}
