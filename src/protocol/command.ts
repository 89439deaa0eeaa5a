// How a command is declared. Parsing, checking, help, completion, the tools and the manual all come from this.
import type { Actor } from './members.ts';
import type { Attempt } from './wire.ts';

export interface Param {
  type: 'string' | 'number' | 'boolean' | 'list' | 'records';
  help: string;
  /** Given by position, in the order of declaration. A list takes all that remain. */
  positional?: boolean;
  /** Everything after `--`. */
  trailing?: boolean;
  required?: boolean;
  /** What help calls the value. */
  value?: string;
  short?: string;
  choices?: readonly string[];
  /** `-` reads at most this many bytes from standard input. */
  stdinLimit?: number;
  /** If the argument is left out and standard input is a pipe, the pipe is read as if `-` were given. */
  isPiped?: boolean;
  /** Left out of the members' tool. */
  notForTools?: boolean;
  /** For `records`, a list of objects: the fields of each. The command line takes the list as JSON. */
  fields?: Params;
  /** The kind of thing that the value names, if the parameter's name does not say. Completion offers such things. */
  subject?: Subject;
}

export type Params = Record<string, Param>;
export type Subject = 'member' | 'target' | 'task' | 'client' | 'role' | 'persona' | 'skill' | 'mode' | 'path';

/** The headings of `crew --help`, in order. */
export const TOPICS = [
  'Members',
  'Messages',
  'Reports',
  'Tasks',
  'Checks',
  'Pipelines',
  'Planning',
  'Knowledge',
  'Crews',
  'Setup',
  'For agents',
] as const;

export interface Declaration<P extends Params = Params> {
  summary: string;
  /** Where help lists it. A command with no topic is not listed: only crew's own processes call it. */
  topic?: (typeof TOPICS)[number];
  params: P;
  examples?: readonly string[];
  /** Only the person may run the command. */
  personOnly?: boolean;
  /** Members can call the command as a tool. */
  isTool?: boolean;
  /** A second run does no harm, so a call whose server died before answering is sent to the next server. */
  isRepeatable?: boolean;
  /** What a terminal shows while the command takes long. */
  doing?: string | ((args: ArgsOf<P>) => string | undefined);
}

export interface Command<P extends Params = Params, Result = unknown> extends Declaration<P> {
  /** Runs the command from a shell, a tool or a job. */
  perform(args: ArgsOf<P>, origin: Origin): Promise<Outcome<Result>>;
}

/** Where a call comes from. */
export interface Origin {
  /** The name that the command was called by. */
  name: string;
  /** Takes the output of long work as it comes. */
  progress(text: string): void;
  /** Set for a member's tool, which has no terminal and can be cancelled. */
  tool?: { signal?: AbortSignal };
  /** Set by the shell, for the commands that describe the others. */
  commands?(): Promise<[name: string, command: Command][]>;
  /** Set for a job, since the server knows who asked. */
  caller?: Caller;
}

/** Who runs a command, and what their role and permissions allow. */
export interface Caller extends Actor {
  mayWrite: boolean;
  /** May start agents on a task or a pipeline. */
  mayStaff: boolean;
  task?: string;
  /** Set for a task's reviewer. */
  round?: number;
  /** Why the server could not be asked who this is. */
  doubt?: string;
}

/** A command's result, and the same in words. */
export interface Outcome<Result = unknown> {
  /** For `--json` and for the dashboard. Without one, `out` is printed. */
  value?: Result;
  /** For standard output. */
  out?: string | Buffer;
  /** Where the output goes instead of standard output. */
  file?: string;
  /** For standard error. */
  note?: string;
  exitCode?: number;
}

export type Words = Omit<Outcome, 'value'>;

type ValueOf<P extends Param> = P extends { choices: readonly (infer Choice)[] }
  ? Choice
  : P extends { fields: infer Fields extends Params }
    ? ArgsOf<Fields>[]
    : { string: string; number: number; boolean: boolean; list: string[]; records: object[] }[P['type']];

export type ArgsOf<P extends Params> = {
  [Name in keyof P as P[Name] extends { required: true } ? Name : never]: ValueOf<P[Name]>;
} & {
  [Name in keyof P as P[Name] extends { required: true } ? never : Name]?: ValueOf<P[Name]>;
};

export type ResultOf<C> = C extends { perform(...args: never): Promise<Outcome<infer Result>> } ? Result : never;

/** `leadClient` is `--lead-client`. */
export function flagOf(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** A command as a client offers it to its model. */
export interface Tool {
  name: string;
  description: string;
  inputSchema: object;
  run(
    args: Record<string, unknown>,
    signal?: AbortSignal,
    attempt?: Attempt,
  ): Promise<{ text: string; isError: boolean }>;
}
