import { fstatSync } from 'node:fs';

/** Equal for two descriptors, in any processes, only when they are the same device. */
export function terminalId(fd: number): string {
  const { dev, ino, rdev } = fstatSync(fd);
  return `${dev}:${ino}:${rdev}`;
}
