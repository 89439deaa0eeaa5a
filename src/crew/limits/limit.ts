import type { Failure } from '../../clients/adapter.ts';
import { DAY, HOUR, parseResetTime, type Reset } from './reset-time.ts';

/** These patterns are tried only on a client's report of an error, never on a conversation. */
const LIMIT =
  /(?<![\w,.])429(?![\w,])|(rate|usage)[ _-]?limit|too many requests|resource.{0,200}exhausted|your (\w+ )?quota|quota exceeded for|hit your .*limit|free usage exceeded/i;
/** Providers report these errors as rate limits, some even with a time, but waiting does not help. */
const PERMANENT = /insufficient_quota|request too large|limit: 0(?!\.?\d)/i;
/** Without a time of reset, these words mean that the person must pay. With a time, paying is only an offer. */
const BILLING = /billing|balance|(out of|requires|insufficient) (usage )?credits|spend(ing)? (cap|limit)/i;
/** Limits last a week at most. A later reset is that of a budget, which the person should hear of. */
const LONGEST_MS = 8 * DAY;

/** The limit that a failure is, if waiting will cure it. `zone` is the client's time zone. */
export function limitIn(failure: Failure, zone?: string): { reset?: Reset } | undefined {
  const { text, isLimit = LIMIT.test(text), resetsAt } = failure;
  if (!isLimit || PERMANENT.test(text)) return undefined;
  const now = Date.now();
  const worded = parseResetTime(text, now, zone);
  if (!worded && BILLING.test(text)) return undefined;
  const reset = resetsAt ? { at: resetsAt, isRounded: false } : worded;
  return reset && reset.at > now + LONGEST_MS ? undefined : { reset };
}

/** "15:00", with the date if the time is so far off that the day would be unclear. */
export function describeTime(at: number): string {
  const date = at - Date.now() > 20 * HOUR && ({ day: 'numeric', month: 'short' } as const);
  return new Date(at).toLocaleString('en-GB', { ...date, hour: '2-digit', minute: '2-digit' });
}
