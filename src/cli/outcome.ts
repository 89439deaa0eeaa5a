/** What a command has to say, whether to a shell or to a member's tool call. */
export interface Outcome {
  /** For `--json`. Without one, `out` is printed. */
  value?: unknown;
  /** For standard output. */
  out?: string | Buffer;
  /** For standard error. */
  note?: string;
  exitCode?: number;
}
