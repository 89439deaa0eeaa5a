// The tokens and dollars that members spend, and how they are shown.
export interface Tokens {
  /** Input tokens, without those read from or written to the cache. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** Null unless the client's own record has a price. */
  usd: number | null;
}

export interface Cost extends Tokens {
  member: string;
  client: string;
  task: string | null;
  /** The pipeline in which the member worked on a stage. */
  run: string | null;
  /** The real cost is higher: crew cannot read the client's records, or a turn was cut off. */
  partial: boolean;
}

/** A sum of costs, and whether it leaves out tokens or dollars. */
export interface Total extends Tokens {
  partial?: boolean;
  partialUsd?: boolean;
}

export const PARTIAL_COST =
  'Partial: more was spent, by a client whose records crew cannot read, or in a turn that was cut off.';

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, usd: null };

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    usd: a.usd === null && b.usd === null ? null : (a.usd ?? 0) + (b.usd ?? 0),
  };
}

export function gapsIn(costs: Cost[]): Pick<Total, 'partial' | 'partialUsd'> {
  const partial = costs.some((cost) => cost.partial);
  return { partial, partialUsd: partial || costs.some(({ usd }) => usd === null) };
}

export function sumOf(costs: Cost[]): Total {
  return { ...costs.reduce<Tokens>(addTokens, NO_TOKENS), ...gapsIn(costs) };
}

/** `412k tokens`, or `at least 412k tokens` where more were spent. Nothing when none were counted. */
export function describeTokens(total: Total): string {
  return totalOf(total) > 0 ? `${total.partial ? 'at least ' : ''}${formatCount(totalOf(total))} tokens` : '';
}

export function describeDollars({ usd, partial, partialUsd = partial }: Total): string {
  return usd ? `${partialUsd ? 'at least ' : ''}$${usd.toFixed(2)}` : '';
}

export function totalOf({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}

/** 950, 412k, 1.3M. */
export function formatCount(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_500 ? `${Math.round(count / 1000)}k` : `${(count / 1e6).toFixed(1)}M`;
}
