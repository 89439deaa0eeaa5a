const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  members: 128,
  nameLength: 40,
  messageBytes: MIB,
  /** Longer text goes to the mail-board, and the recipient gets its path. */
  typedMessageBytes: 32 * KIB,
  /** For each message to another station. */
  remoteFiles: 32,
  remoteFileBytes: 1024 * MIB,
  remoteCrews: 1000,
  /** What one station may have waiting in a crew: messages to its members, to its person, and their text. */
  remoteWaiting: 10_000,
  remoteWaitingForPerson: 100,
  remoteWaitingBytes: 32 * MIB,
  missionBytes: 64 * MIB,
  missionDepth: 64,
  /** Settings, personas and records. */
  textFileBytes: 4 * MIB,
  /** The YAML at the top of a persona. */
  frontmatterBytes: 64 * KIB,
  frontmatterDepth: 64,
  iterations: 20,
  assignedFiles: 500,
  pathLength: 1024,
  /** Two agents that answer each other more often than this within these minutes are paused. */
  loopReplies: 20,
  loopMinutes: 5,
  /** A request holds the longest message even when JSON escapes every byte of it. */
  requestBytes: 8 * MIB,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= MIB ? `${bytes / MIB} MiB` : `${bytes / KIB} KiB`;
}

/** The longest that a timer can wait. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export function timeoutMs(seconds: number | undefined): number | undefined {
  return seconds === undefined ? undefined : Math.min(Math.ceil(seconds * 1000), MAX_TIMER_MS);
}
