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

/** How the command puts each of these results into words. One that has no entry prints nothing. */
export type Texts<Results> = { [Op in keyof Results]?: (result: Results[Op]) => Outcome };
