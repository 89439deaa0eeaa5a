/** Each kind of error, with the exit code that it gives. Code tells errors apart by their kind, never by their words. */
export const EXIT = {
  failed: 1,
  usage: 2,
  unreachable: 3,
  /** The server does not understand this command, and `crew restart` would mend that. */
  'other version': 3,
  /** Someone else changed the task first. */
  outdated: 1,
  cancelled: 1,
  /** The request of `crew do` fits no mode, or several. */
  'unclear mode': 2,
} as const;

export type ErrorKind = keyof typeof EXIT;

/** A fault that the user can act on: one sentence with the cause and the way out. */
export class CrewError extends Error {
  readonly exitCode: number;

  constructor(
    message: string,
    readonly kind: ErrorKind = 'usage',
  ) {
    super(message);
    this.exitCode = EXIT[kind];
  }
}

const UNWRITABLE = new Map([
  ['ENOSPC', 'The disk is full. Free some space, and try again.'],
  ['EDQUOT', 'Your disk quota is used up. Free some space, and try again.'],
  ['EROFS', 'The file system is read-only. Mount it for writing, or work in a copy.'],
]);

export function isUnwritable(error: unknown): boolean {
  return UNWRITABLE.has(codeOf(error) ?? '');
}

export function messageOf(error: unknown): string {
  const { code = '', path = '' } = (error ?? {}) as NodeJS.ErrnoException;
  if (isUnwritable(error)) return `${UNWRITABLE.get(code)} (${`${code} ${path}`.trim()})`;
  return error instanceof Error ? error.message : String(error);
}

export function kindOf(error: unknown): ErrorKind {
  if (error instanceof CrewError) return error.kind;
  return codeOf(error) ? 'unreachable' : 'failed';
}

export const exitCodeOf = (error: unknown): number => EXIT[kindOf(error)];

/** The system's name for an error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
