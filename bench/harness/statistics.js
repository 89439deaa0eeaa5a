export const median = (values) => percentile(values, 50);

/** Interpolates between the two nearest ranks. */
export function percentile(values, percent) {
  const sorted = values.toSorted((a, b) => a - b);
  const rank = ((sorted.length - 1) * percent) / 100;
  const below = sorted[Math.floor(rank)];
  return below + (sorted[Math.ceil(rank)] - below) * (rank % 1);
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);
