const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  members: 128,
  nameLength: 40,
  messageBytes: MIB,
  /** Longer text goes to the mail-board, and the recipient gets its path. */
  typedMessageBytes: 32 * KIB,
  missionBytes: 64 * MIB,
  missionDepth: 64,
  settingsBytes: 4 * MIB,
  /** A request holds the longest message even when JSON escapes every byte of it. */
  requestBytes: 8 * MIB,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= MIB ? `${bytes / MIB} MiB` : `${bytes / KIB} KiB`;
}
