/** The result, or undefined if it throws. For work whose failure needs no explaining. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
