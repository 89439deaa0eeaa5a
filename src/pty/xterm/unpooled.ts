// The graphemes addon reads its table from the start of a Buffer's memory, which is wrong for a pooled Buffer.
// Import this before the addon, and call restorePool after it.
const { poolSize } = Buffer;
Buffer.poolSize = 0;

export function restorePool(): void {
  Buffer.poolSize = poolSize;
}
