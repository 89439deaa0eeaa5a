import type { Failure } from '../adapter.ts';

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
}

/** A failure, with what the provider's reply adds to its text. */
export function failureOf(text: string, { status = 0, headers = {} }: Reply = {}): Failure {
  // An error can also come in the stream of a reply that began well.
  if (status < 400) return { text };
  const after = headers['retry-after'] ?? '';
  const resetsAt = /^[\d.]+$/.test(after) ? Date.now() + Math.ceil(Number(after) * 1000) : Date.parse(after);
  return { text, isLimit: status === 429, resetsAt: resetsAt || undefined };
}
