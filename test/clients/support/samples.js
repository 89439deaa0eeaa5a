export const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join('\n');

/** Numbered lines of 60 bytes. */
export const kilobytes = (size) =>
  lines(Math.round((size * 1000) / 60), (number) => `${`${number}: `.padEnd(58, 'all work and no play ')}.`);

/** A command that no client takes for harmless. It leaves the file `made`. */
export const NODE_WRITES = `node -e "fs.writeFileSync('made', '')"`;
